"""The episode statistics and videos of a GymEnv, under the file names of gym's monitor."""

import os
import time
from collections.abc import Callable
from multiprocessing import parent_process
from multiprocessing.util import Finalize
from pathlib import Path
from typing import Any

from gymport.common.errors import MissingDependency, UsageError, require
from gymport.common.notices import notice

from ...gym.standin.results import MonitorFiles
from ...gym.standin.video import ImageEncoder, capped_cubic_video_schedule

Schedule = Callable[[int], bool]

# The statistics file is rewritten whole, so this bounds the share of time that it takes.
_PAUSE_PER_WRITE = 50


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


class _Files(MonitorFiles):
    """What one monitor writes in one process. No earlier file is removed."""

    def __init__(self, folder: Path, keeps_statistics: bool, env: Any) -> None:
        self._name_files(folder)
        self.process, self.spec = os.getpid(), getattr(env, "spec", None)
        self.episodes, self.videos = 0, []
        self.encoder: ImageEncoder | None = None
        self._keeps_statistics = keeps_statistics
        self._next_write = 0.0
        self.stats_recorder.before_reset()
        self.stats_recorder.after_reset(None)

    def start_video(self, first_frame: Any, fps: float) -> None:
        self.encoder = ImageEncoder(self._video_path(self.episodes), first_frame.shape, fps)
        self.encoder.capture_frame(first_frame)

    def end_episode(self) -> None:
        encoder, self.encoder = self.encoder, None
        if encoder is not None:
            encoder.close()
        if self.stats_recorder.steps:
            self.stats_recorder.save_complete()
            self.stats_recorder.after_reset(None)
            if time.monotonic() >= self._next_write:
                self._write_statistics()

    def close(self) -> None:
        self.end_episode()
        self._write_statistics()

    def _write_statistics(self) -> None:
        if self._keeps_statistics and self.stats_recorder.timestamps:
            began = time.monotonic()
            self._write_files()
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

    def _own_files(self, env: Any = None) -> _Files:
        if self._files is None or self._files.process != os.getpid():
            # Dropping a parent process's files would end and delete the video that it is writing.
            self._inherited = self._files
            self._make_folder()
            self._files = _Files(self._folder, self._keeps_statistics, env)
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
        files = self._own_files(env)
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
        files = self._own_files(env)
        files.stats_recorder.after_step(None, reward, False, None)
        if files.encoder is not None:
            files.encoder.capture_frame(env.render("rgb_array"))
        if done:
            files.end_episode()

    def close(self) -> None:
        if self._files is not None:
            self._own_files().close()
