"""gym's `Monitor` and `RecordVideo`, which film episodes and keep their statistics."""

import atexit
import itertools
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import Error
from ..release import version
from .core import Wrapper
from .results import StatsRecorder, clear_monitor_files, detect_training_manifests, write_json
from .video import VideoRecorder, capped_cubic_video_schedule

_monitor_numbers = itertools.count()


class _Filming(Wrapper):
    """Films from `_start_video` to `_stop_video`."""

    def __init__(self, env: Any, new_step_api: bool = False) -> None:
        super().__init__(env, new_step_api)
        self.videos: list[tuple[str, str]] = []
        self.episode_id = 0
        self.video_recorder = VideoRecorder(env, enabled=False)
        atexit.register(self._finish)

    def _start_video(self, path: Path) -> None:
        self._stop_video()
        recorder = VideoRecorder(self.env, str(path), {"episode_id": self.episode_id})
        self.video_recorder = recorder
        self._film()
        if not recorder.empty:
            self.videos.append((recorder.path, recorder.metadata_path))

    @property
    def recording(self) -> bool:
        return self.video_recorder.is_filming

    def _film(self) -> None:
        self.video_recorder.capture_frame()

    def _stop_video(self) -> None:
        self.video_recorder.close()

    def render(self, *args: Any, **kwargs: Any) -> Any:
        """In a `_list` mode, the frames that the recorder has taken still reach the caller."""
        drawn = super().render(*args, **kwargs)
        if not isinstance(drawn, list):
            return drawn
        taken, self.video_recorder.render_history = self.video_recorder.render_history, []
        return [*taken, *drawn]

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
        if video_callable and not callable(video_callable):
            raise Error(f"video_callable is a function, None or False, not {video_callable!r}.")
        self.directory = os.path.abspath(directory)
        os.makedirs(self.directory, exist_ok=True)
        if force:
            clear_monitor_files(self.directory)
        elif not resume and detect_training_manifests(self.directory):
            raise Error(f"{self.directory} holds an earlier run. Pass force=True or resume=True.")
        super().__init__(env)
        self.video_callable = (
            capped_cubic_video_schedule if video_callable is None else video_callable
        )
        self.write_upon_reset, self.enabled = write_upon_reset, True
        self.file_prefix = "openaigym"
        self.file_infix = f"{next(_monitor_numbers)}.{uid or os.getpid()}"
        self.stats_recorder = StatsRecorder(
            self.directory,
            f"{self.file_prefix}.episode_batch.{self.file_infix}",
            autoreset=bool(env.metadata.get("semantics.autoreset")),
        )
        self.set_monitor_mode(mode or "training")

    def set_monitor_mode(self, mode: str) -> None:
        if mode not in ("training", "evaluation"):
            raise Error(f'A Monitor\'s mode is "training" or "evaluation", not {mode!r}.')
        self.stats_recorder.type = mode[0]

    _set_mode = set_monitor_mode

    def reset(self, **kwargs: Any) -> Any:
        if not self.enabled:
            return self.env.reset(**kwargs)
        self.stats_recorder.before_reset()
        result = self.env.reset(**kwargs)
        self.stats_recorder.after_reset(result)
        self._start_episode()
        return result

    def _start_episode(self) -> None:
        self.reset_video_recorder()
        self.episode_id += 1
        self._flush()

    def reset_video_recorder(self) -> None:
        self._stop_video()
        if self.video_callable and self.video_callable(self.episode_id):
            self._start_video(self._path("video", f"video{self.episode_id:06}.mp4"))

    def step(self, action: Any) -> Any:
        if not self.enabled:
            return self.env.step(action)
        self.stats_recorder.before_step(action)
        observation, reward, *ends, info = result = self.env.step(action)
        self.stats_recorder.after_step(observation, reward, any(ends), info)
        self._film()
        if any(ends):
            self._stop_video()
            if self.stats_recorder.autoreset:
                self._start_episode()
        return result

    def get_total_steps(self) -> int:
        return self.stats_recorder.total_steps

    def get_episode_rewards(self) -> list[float]:
        return self.stats_recorder.episode_rewards

    def get_episode_lengths(self) -> list[int]:
        return self.stats_recorder.episode_lengths

    def _path(self, kind: str, ending: str) -> Path:
        return Path(self.directory, f"{self.file_prefix}.{kind}.{self.file_infix}.{ending}")

    def _flush(self, force: bool = False) -> None:
        if not (force or self.write_upon_reset):
            return
        self.stats_recorder.flush()
        manifest = {
            "stats": Path(self.stats_recorder.path).name,
            "videos": [[Path(file).name for file in pair] for pair in self.videos],
            "env_info": {"gym_version": version(), "env_id": self.spec and self.spec.id},
        }
        write_json(self._path("manifest", "manifest.json"), manifest)

    def _finish(self) -> None:
        super()._finish()
        if self.enabled and os.path.isdir(self.directory):  # A temporary folder is gone at exit.
            self._flush(force=True)
        self.enabled = False


class AttachedMonitor:
    """`env.monitor`, which up to gym 0.6 recorded an env without wrapping it."""

    def __init__(self, env: Any) -> None:
        self.env = env
        self._running: Any = None

    def start(self, directory: Any, *args: Any, seed: Any = None, **kwargs: Any) -> None:
        self.close()
        self._running = Monitor(_Unmonitored(self.env), directory, *args, **kwargs)
        self.env.reset, self.env.step = self._running.reset, self._running.step
        if seed is not None:
            self.env.seed(seed)

    def close(self) -> None:
        if self._running is not None and self._running.enabled:
            self._running.close()
            del self.env.reset, self.env.step

    def __getattr__(self, name: str) -> Any:
        return getattr(vars(self).get("_running"), name)


class _Unmonitored(Wrapper):
    """Reaches the methods that an attached monitor has hidden."""

    def reset(self, **kwargs: Any) -> Any:
        return type(self.env).reset(self.env, **kwargs)

    def step(self, action: Any) -> Any:
        return type(self.env).step(self.env, action)

    def close(self) -> None:
        """The env lives on after its monitor."""


class RecordVideo(_Filming):
    def __init__(
        self,
        env: Any,
        video_folder: str | os.PathLike[str],
        episode_trigger: Callable[[int], bool] | None = None,
        step_trigger: Callable[[int], bool] | None = None,
        video_length: int = 0,
        name_prefix: str = "rl-video",
        new_step_api: bool = False,
    ) -> None:
        if episode_trigger and step_trigger:
            raise Error("Give RecordVideo an episode_trigger or a step_trigger, not both.")
        super().__init__(env, new_step_api)
        self.video_folder = os.path.abspath(video_folder)
        os.makedirs(self.video_folder, exist_ok=True)
        self.episode_trigger = episode_trigger or capped_cubic_video_schedule
        self.step_trigger = step_trigger
        self.video_length, self.name_prefix = video_length, name_prefix
        self.step_id = self._first_step = 0

    def reset(self, **kwargs: Any) -> Any:
        result = self.env.reset(**kwargs)
        if not self.recording:
            self._start_if_due()
        return result

    def step(self, action: Any) -> Any:
        result = super().step(action)
        done = any(np.ravel(flag)[0] for flag in result[2:-1])  # Of a vector env, the first counts.
        self.step_id += 1
        self.episode_id += done
        if self.recording:
            self._film()
            if self.step_id - self._first_step >= self.video_length if self.video_length else done:
                self._stop_video()
        elif self.step_trigger:
            self._start_if_due()
        return result

    def _start_if_due(self) -> None:
        trigger = self.step_trigger
        if trigger(self.step_id) if trigger else self.episode_trigger(self.episode_id):
            self.start_video_recorder()

    def start_video_recorder(self) -> None:
        name = f"step-{self.step_id}" if self.step_trigger else f"episode-{self.episode_id}"
        self._first_step = self.step_id
        self._start_video(Path(self.video_folder, f"{self.name_prefix}-{name}.mp4"))

    def close_video_recorder(self) -> None:
        self._stop_video()
