"""gym's `Monitor` and `RecordVideo`, which film episodes and keep their statistics."""

import atexit
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from .. import changes
from ..errors import Error
from ..release import had
from .core import Wrapper
from .results import MonitorFiles, clear_monitor_files, detect_training_manifests
from .video import VideoRecorder, capped_cubic_video_schedule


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


class Monitor(_Filming, MonitorFiles):
    """Its private methods have gym's names, since subclasses override and call them."""

    enabled = False
    _monitor = property(lambda self: self)  # Up to gym 0.7.3, another object did the work.
    env_semantics_autoreset = property(lambda self: self.stats_recorder.autoreset)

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
        super().__init__(env)
        self._start(directory, video_callable, force, resume, write_upon_reset, uid, mode)

    def _start(
        self,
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
        self._name_files(directory, uid, bool(self.metadata.get("semantics.autoreset")))
        os.makedirs(self.directory, exist_ok=True)
        if force:
            clear_monitor_files(self.directory)
        elif not resume and detect_training_manifests(self.directory):
            raise Error(f"{self.directory} holds an earlier run. Pass force=True or resume=True.")
        self.video_callable = (
            capped_cubic_video_schedule if video_callable is None else video_callable
        )
        self.write_upon_reset, self.enabled = write_upon_reset, True
        self.set_monitor_mode(mode or "training")

    def set_monitor_mode(self, mode: str) -> None:
        if mode not in ("training", "evaluation"):
            raise Error(f'A Monitor\'s mode is "training" or "evaluation", not {mode!r}.')
        self.stats_recorder.type = mode[0]

    _set_mode = set_monitor_mode

    def reset(self, **kwargs: Any) -> Any:
        self._before_reset()
        result = self.env.reset(**kwargs)
        self._after_reset(result)
        return result

    def _before_reset(self) -> None:
        if self.enabled:
            self.stats_recorder.before_reset()

    def _after_reset(self, observation: Any) -> None:
        if self.enabled:
            self.stats_recorder.after_reset(observation)
            self._start_episode()

    def _start_episode(self) -> None:
        self.reset_video_recorder()
        self.episode_id += 1
        self._flush()

    def reset_video_recorder(self) -> None:
        self._stop_video()
        if self._video_enabled():
            self._start_video(self._video_path(self.episode_id))

    def _video_enabled(self) -> bool:
        return bool(self.video_callable and self.video_callable(self.episode_id))

    def _close_video_recorder(self) -> None:
        self._stop_video()

    def step(self, action: Any) -> Any:
        self._before_step(action)
        observation, reward, *ends, info = result = self.env.step(action)
        if len(ends) > 1:
            self._after_step(observation, reward, any(ends), info)
            return result
        return observation, reward, self._after_step(observation, reward, ends[0], info), info

    def _before_step(self, action: Any) -> None:
        if self.enabled:
            self.stats_recorder.before_step(action)

    def _after_step(self, observation: Any, reward: Any, done: Any, info: Any) -> Any:
        if not self.enabled:
            return done
        limit = had(changes.NO_TIME_LIMIT) and self.spec and self.spec.max_episode_steps
        if limit and self.stats_recorder.steps + 1 >= limit:
            done = True
        self.stats_recorder.after_step(observation, reward, bool(done), info)
        self._film()
        if done:
            self._stop_video()
            if self.stats_recorder.autoreset:
                self._start_episode()
        return done

    def get_total_steps(self) -> int:
        return self.stats_recorder.total_steps

    def get_episode_rewards(self) -> list[float]:
        return self.stats_recorder.episode_rewards

    def get_episode_lengths(self) -> list[int]:
        return self.stats_recorder.episode_lengths

    def _flush(self, force: bool = False) -> None:
        if force or self.write_upon_reset:
            self._write_files()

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
