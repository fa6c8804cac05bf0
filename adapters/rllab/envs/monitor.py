"""The episode statistics and videos of a GymEnv, under the file names of gym's monitor."""

import itertools
import json
import os
import time
from collections.abc import Callable
from contextlib import ExitStack
from multiprocessing import parent_process
from multiprocessing.util import Finalize
from pathlib import Path
from typing import Any

import numpy as np

from gymport.envs.errors import MissingDependency, UsageError, require

from ...common.files import replacing
from ...common.notices import notice
from ...common.recording import AddFrame, record
from ...gym.standin.monitor import capped_cubic_video_schedule

Schedule = Callable[[int], bool]

# The statistics file is rewritten whole, so this bounds the share of time that it takes.
_PAUSE_PER_WRITE = 50

_monitor_numbers = itertools.count()


class CappedCubicVideoSchedule:
    """Episodes 0, 1, 8, 27 and so on up to 1000, and then every 1000th."""

    def __call__(self, count: int) -> bool:
        return capped_cubic_video_schedule(count)


class FixedIntervalVideoSchedule:
    """Episode 0, and then one episode in every `interval`."""

    def __init__(self, interval: int) -> None:
        if interval < 1:
            raise UsageError(f"The interval between videos must be at least 1, not {interval}.")
        self.interval = interval

    def __call__(self, count: int) -> bool:
        return not count % self.interval


class NoVideoSchedule:
    """No episode at all."""

    def __call__(self, count: int) -> bool:
        return False


def _can_write_videos() -> bool:
    try:
        require("imageio_ffmpeg", "video")
    except MissingDependency as error:
        if parent_process() is None:  # Workers would only repeat it.
            notice(f"no videos are recorded, because {error}")
        return False
    return True


class _Files:
    """What one monitor writes in one process. No earlier file is removed."""

    def __init__(self, folder: Path, keeps_statistics: bool) -> None:
        self.process = os.getpid()
        self.episodes = 0
        self.add_frame: AddFrame | None = None
        self._folder = folder
        self._tag = f"{next(_monitor_numbers)}.{self.process}"
        self._keeps_statistics = keeps_statistics
        self._started = time.time()
        self._ended: list[tuple[float, int, float]] = []
        self._length, self._return = 0, 0.0
        self._next_write = 0.0
        self._video = ExitStack()

    def start_video(self, first_frame: Any, fps: float) -> None:
        name = f"openaigym.video.{self._tag}.video{self.episodes:06}.mp4"
        self.add_frame = self._video.enter_context(record(self._folder / name, fps))
        self.add_frame(first_frame)

    def count_step(self, reward: Any) -> None:
        self._length += 1
        self._return += np.asarray(reward).item()

    def end_episode(self) -> None:
        self.add_frame = None
        self._video.close()
        if self._length:
            self._ended.append((time.time(), self._length, self._return))
            self._length, self._return = 0, 0.0
            if time.monotonic() >= self._next_write:
                self._write_statistics()

    def close(self) -> None:
        self.end_episode()
        self._write_statistics()

    def _write_statistics(self) -> None:
        if not (self._keeps_statistics and self._ended):
            return
        began = time.monotonic()
        columns = zip(*self._ended, strict=True)
        statistics = {
            "initial_reset_timestamp": self._started,
            **dict(zip(("timestamps", "episode_lengths", "episode_rewards"), columns, strict=True)),
            "episode_types": ["t"] * len(self._ended),
        }
        with replacing(self._folder / f"openaigym.episode_batch.{self._tag}.stats.json") as draft:
            draft.write_text(json.dumps(statistics))
        self._next_write = began + _PAUSE_PER_WRITE * (time.monotonic() - began)


class Monitor:
    """Records the episodes that it is told of. A reset ends the episode before it."""

    def __init__(self, folder: Any, keeps_statistics: bool, schedule: Schedule | None) -> None:
        self._folder = Path(folder).resolve()
        self._keeps_statistics = keeps_statistics
        wanted = schedule is not None and not isinstance(schedule, NoVideoSchedule)
        self._schedule = schedule if wanted and _can_write_videos() else None
        self._files: _Files | None = None
        self._inherited: _Files | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_files": None, "_inherited": None}

    def _own_files(self) -> _Files:
        if self._files is None or self._files.process != os.getpid():
            # Dropping a parent process's files would end and delete the video that it is writing.
            self._inherited = self._files
            self._make_folder()
            self._files = _Files(self._folder, self._keeps_statistics)
            # Unlike atexit, this also runs when a worker process ends.
            Finalize(self, self._files.close, exitpriority=0)
        return self._files

    def _make_folder(self) -> None:
        """An old snapshot names a folder of the machine that wrote it, and must play anyway."""
        try:
            if self._keeps_statistics or self._schedule:
                self._folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            notice(f"no episodes are recorded in {self._folder}: {error.strerror}.")
            self._keeps_statistics, self._schedule = False, None

    def after_reset(self, env: Any) -> None:
        files = self._own_files()
        files.end_episode()
        if self._schedule is not None and self._schedule(files.episodes):
            first_frame = self._first_frame(env)
            if first_frame is not None:
                files.start_video(first_frame, env.metadata.get("render_fps") or 30)
        files.episodes += 1

    def _first_frame(self, env: Any) -> Any:
        try:
            return env.render("rgb_array")
        except Exception as error:  # Each renderer fails in its own way, and training goes on.
            notice(f"no videos are recorded, because the env cannot be drawn: {error}")
        self._schedule = None
        return None

    def after_step(self, env: Any, reward: Any, done: bool) -> None:
        files = self._own_files()
        files.count_step(reward)
        if files.add_frame is not None:
            files.add_frame(env.render("rgb_array"))
        if done:
            files.end_episode()

    def close(self) -> None:
        if self._files is not None:
            self._own_files().close()
