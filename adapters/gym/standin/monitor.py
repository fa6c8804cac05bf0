"""gym's `Monitor` and `RecordVideo`: episode statistics in gym's files, and videos."""

import atexit
import itertools
import json
import os
import tempfile
import time
import warnings
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np

from gymport.envs.errors import MissingDependency

from ...common.files import replacing
from ...common.recording import record
from ..convention import render_takes_mode
from ..drawing import new_metadata
from ..errors import DependencyNotInstalled, Error, ResetNeeded
from .core import Wrapper

_monitor_numbers = itertools.count()


def capped_cubic_video_schedule(episode_id: int) -> bool:
    """Gymnasium's own cannot be imported without MoviePy."""
    return episode_id % 1000 == 0 or episode_id in (root**3 for root in range(10))


class VideoRecorder:
    """One video, of the frames that are captured. gym finished its files at exit, as this does."""

    def __init__(
        self,
        env: Any,
        path: Any = None,
        metadata: Any = None,
        enabled: bool = True,
        base_path: Any = None,
    ) -> None:
        self.env, self.metadata = env, metadata or {}
        self.enabled = enabled and "rgb_array" in new_metadata(env)["render_modes"]
        if self.enabled and path is None:
            path = f"{base_path or Path(tempfile.mkdtemp(), 'video')}.mp4"
        self.path = path
        self.frames_per_sec = new_metadata(env).get("render_fps", 30)
        self.empty = True
        self._file = ExitStack()

    @property
    def functional(self) -> bool:
        return self.enabled

    def capture_frame(self) -> None:
        if not self.enabled:
            return
        try:
            env = self.env
            frame = env.render(mode="rgb_array") if render_takes_mode(env) else env.render()
            if frame is None:
                return
            if self.empty:
                self._add_frame = self._file.enter_context(record(self.path, self.frames_per_sec))
                self.empty = False
                atexit.register(self.close)
            self._add_frame(frame)
        except (MissingDependency, DependencyNotInstalled) as error:
            self.enabled = False
            warnings.warn(f"No video is recorded. {error}", stacklevel=1)

    def close(self) -> None:
        self.enabled = False
        atexit.unregister(self.close)
        self._file.close()


class _Filming(Wrapper):
    """Films from `_start_video` to `_stop_video`."""

    def __init__(self, env: Any) -> None:
        super().__init__(env)
        self.videos: list[tuple[str, str]] = []
        self.episode_id = 0
        self.video_recorder: VideoRecorder | None = None
        atexit.register(self._finish)

    def _start_video(self, path: Path) -> None:
        self._stop_video()
        recorder = VideoRecorder(self.env, str(path))
        recorder.capture_frame()
        if not recorder.empty:
            self.video_recorder = recorder
            self.videos.append((str(path), str(path)))  # gym paired each with a file of metadata.

    def _film(self) -> None:
        if self.video_recorder:
            self.video_recorder.capture_frame()

    def _stop_video(self) -> None:
        recorder, self.video_recorder = self.video_recorder, None
        if recorder:
            recorder.close()

    def _finish(self) -> None:
        self._stop_video()

    def close(self) -> None:
        self._finish()
        atexit.unregister(self._finish)
        self.env.close()


class Monitor(_Filming):
    def __init__(
        self,
        env: Any,
        directory: str | os.PathLike[str],
        video_callable: Any = None,
        force: bool = False,
        resume: bool = False,
        write_upon_reset: bool = False,
        uid: str | None = None,
        mode: str | None = None,
    ) -> None:
        folder = Path(directory).absolute()
        folder.mkdir(parents=True, exist_ok=True)
        if force:
            for earlier in folder.glob("openaigym.*"):
                earlier.unlink()
        elif not resume and any(folder.glob("openaigym.manifest.*")):
            raise Error(f"{folder} holds an earlier run. Pass force=True or resume=True.")
        super().__init__(env)
        self.directory = str(folder)
        self.video_callable = (
            capped_cubic_video_schedule if video_callable is None else video_callable
        )
        self.write_upon_reset = write_upon_reset
        self.file_infix = f"{next(_monitor_numbers)}.{uid or os.getpid()}"
        self._kind = "e" if mode == "evaluation" else "t"
        columns = ("timestamps", "episode_lengths", "episode_rewards", "episode_types")
        self._stats: dict[str, Any] = {column: [] for column in columns}
        self._stats["initial_reset_timestamp"] = None
        self._total_steps, self._steps, self._rewards, self._running = 0, 0, 0.0, False

    def reset(self, **kwargs: Any) -> Any:
        if self._running and self._steps:
            raise Error("A Monitor records whole episodes. Step until done before reset().")
        result = self.env.reset(**kwargs)
        self._steps, self._rewards, self._running = 0, 0.0, True
        self._stats["initial_reset_timestamp"] = (
            self._stats["initial_reset_timestamp"] or time.time()
        )
        self._stop_video()
        if self.video_callable and self.video_callable(self.episode_id):
            self._start_video(self._path("video", f"video{self.episode_id:06}.mp4"))
        self.episode_id += 1
        if self.write_upon_reset:
            self._write()
        return result

    def step(self, action: Any) -> Any:
        if not self._running:
            raise ResetNeeded("No episode is running under this Monitor. Call reset() first.")
        result = self.env.step(action)
        self._total_steps += 1
        self._steps += 1
        self._rewards += result[1]
        self._film()
        if any(result[2:-1]):
            self._running = False
            self._stop_video()
            self._stats["timestamps"].append(time.time())
            self._stats["episode_lengths"].append(self._steps)
            self._stats["episode_rewards"].append(float(np.sum(self._rewards)))
            self._stats["episode_types"].append(self._kind)
        return result

    def get_total_steps(self) -> int:
        return self._total_steps

    def get_episode_rewards(self) -> list[float]:
        return self._stats["episode_rewards"]

    def get_episode_lengths(self) -> list[int]:
        return self._stats["episode_lengths"]

    def _path(self, kind: str, ending: str) -> Path:
        return Path(self.directory, f"openaigym.{kind}.{self.file_infix}.{ending}")

    def _write(self) -> None:
        stats = self._path("episode_batch", "stats.json")
        manifest = {
            "stats": stats.name,
            "videos": [[Path(file).name for file in pair] for pair in self.videos],
            "env_info": {"gym_version": "0.21.0", "env_id": self.spec and self.spec.id},
        }
        for path, content in (
            (stats, self._stats),
            (self._path("manifest", "manifest.json"), manifest),
        ):
            with replacing(path) as draft:
                draft.write_text(json.dumps(content))

    def _finish(self) -> None:
        super()._finish()
        if os.path.isdir(self.directory):  # A temporary folder is gone by the time of exit.
            self._write()


class RecordVideo(_Filming):
    def __init__(
        self,
        env: Any,
        video_folder: str | os.PathLike[str],
        episode_trigger: Callable[[int], bool] | None = None,
        step_trigger: Callable[[int], bool] | None = None,
        video_length: int = 0,
        name_prefix: str = "rl-video",
    ) -> None:
        if episode_trigger and step_trigger:
            raise Error("Give RecordVideo an episode_trigger or a step_trigger, not both.")
        super().__init__(env)
        self.video_folder = Path(video_folder).absolute()
        self.video_folder.mkdir(parents=True, exist_ok=True)
        self.episode_trigger = episode_trigger or capped_cubic_video_schedule
        self.step_trigger = step_trigger
        self.video_length, self.name_prefix = video_length, name_prefix
        self.step_id = self._first_step = 0

    def reset(self, **kwargs: Any) -> Any:
        result = self.env.reset(**kwargs)
        if not self.video_recorder:
            self._start_if_due()
        return result

    def step(self, action: Any) -> Any:
        result = self.env.step(action)
        done = any(result[2:-1])
        self.step_id += 1
        self.episode_id += done
        if self.video_recorder:
            self._film()
            if self.step_id - self._first_step >= self.video_length if self.video_length else done:
                self._stop_video()
        elif self.step_trigger:
            self._start_if_due()
        return result

    def _start_if_due(self) -> None:
        if self.step_trigger:
            due, name = self.step_trigger(self.step_id), f"step-{self.step_id}"
        else:
            due, name = self.episode_trigger(self.episode_id), f"episode-{self.episode_id}"
        if due:
            self._first_step = self.step_id
            self._start_video(self.video_folder / f"{self.name_prefix}-{name}.mp4")
