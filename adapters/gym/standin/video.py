"""gym's `VideoRecorder` and `save_video`."""

import os
import tempfile
import warnings
import weakref
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np

from gymport.common.errors import MissingDependency
from gymport.common.recording import record

from ..convention import render_takes_mode
from ..errors import DependencyNotInstalled, Error
from ..release import since
from .results import write_json

_VIDEO_MODES = {"rgb_array", "rgb_array_list"}


def capped_cubic_video_schedule(episode_id: int) -> bool:
    """Gymnasium's own cannot be imported without MoviePy."""
    return episode_id % 1000 == 0 or episode_id in (root**3 for root in range(10))


def disable_videos(episode_id: int) -> bool:
    return False


class ImageEncoder:
    """Writes the frames that it is given to a video."""

    version_info = {"backend": "ffmpeg"}

    def __init__(
        self,
        output_path: Any,
        frame_shape: Any,
        frames_per_sec: float,
        output_frames_per_sec: float | None = None,  # It changed no video's length.
    ) -> None:
        self.output_path, self.frames_per_sec = output_path, frames_per_sec
        self.frame_shape = frame_shape
        file = ExitStack()
        self.capture_frame = file.enter_context(record(output_path, frames_per_sec))
        self.close = weakref.finalize(self, file.close)


class VideoRecorder:
    """One video. As in gym, it is finished when it is closed, collected, or left open at exit."""

    encoder: Any = None

    def __init__(
        self,
        env: Any,
        path: Any = None,
        metadata: Any = None,
        enabled: bool = True,
        base_path: Any = None,
    ) -> None:
        if path is not None and base_path is not None:
            raise Error("Give a VideoRecorder a path or a base_path, not both.")
        known = getattr(env, "metadata", None) or {}
        modes = [*known.get("render.modes", ()), *known.get("render_modes", ())]
        self.env, self.metadata = env, metadata or {}
        self.enabled = enabled and not _VIDEO_MODES.isdisjoint(modes)
        if self.enabled and path is None:
            path = f"{base_path or Path(tempfile.mkdtemp(), 'video')}.mp4"
        self.path: Any = path
        self.metadata_path: Any = path and f"{os.path.splitext(path)[0]}.meta.json"
        self.frames_per_sec = known.get("video.frames_per_second") or known.get("render_fps") or 30
        self.empty, self.broken, self._closed = True, False, False
        self.render_history: list[Any] = []

    @property
    def functional(self) -> bool:
        return self.enabled and not self.broken

    @property
    def is_filming(self) -> bool:
        return self.functional and not self._closed

    def capture_frame(self) -> None:
        if not self.is_filming:
            return
        try:
            frame = self._draw()
            if frame is None:
                self._give_up(f"{self.env} gave no picture from render().")
                return
            if self.empty:
                self.encoder = ImageEncoder(self.path, np.shape(frame), self.frames_per_sec)
                self.empty = False
                self.write_metadata()
            self.encoder.capture_frame(frame)
        except (MissingDependency, DependencyNotInstalled) as error:
            self._give_up(str(error))

    def _draw(self) -> Any:
        env = self.env
        # Before gym 0.25, an attribute named render_mode meant nothing to render().
        has_its_mode = since("0.25") and getattr(env, "render_mode", None) in _VIDEO_MODES
        needs_mode = not has_its_mode and render_takes_mode(env)
        drawn = env.render(mode="rgb_array") if needs_mode else env.render()
        if not isinstance(drawn, list):
            return drawn
        self.render_history += drawn
        return self.render_history[-1] if self.render_history else None

    def _give_up(self, reason: str) -> None:
        self.broken = True
        warnings.warn(f"No video is recorded. {reason}", stacklevel=1)

    def write_metadata(self) -> None:
        write_json(self.metadata_path, {**self.metadata, "content_type": "video/mp4"})

    def close(self) -> None:
        self._closed = True
        # Without the file, an env that holds this recorder can be pickled again.
        encoder, self.encoder = self.encoder, None
        if encoder is not None:
            encoder.close()


def save_video(
    frames: list[Any],
    video_folder: str | os.PathLike[str],
    episode_trigger: Callable[[int], bool] | None = None,
    step_trigger: Callable[[int], bool] | None = None,
    video_length: int | None = None,
    name_prefix: str = "rl-video",
    episode_index: int = 0,
    step_starting_index: int = 0,
    fps: float = 30,
) -> None:
    """Write the videos that the triggers ask for, from the frames of one episode."""
    if episode_trigger is None and step_trigger is None:
        episode_trigger = capped_cubic_video_schedule
    starts = {}
    if episode_trigger and episode_trigger(episode_index):
        starts[f"episode-{episode_index}"] = 0
    if step_trigger:  # The first frame is that of the reset.
        steps = enumerate(range(1, len(frames)), step_starting_index)
        starts |= {f"step-{step}": first for step, first in steps if step_trigger(step)}
    os.makedirs(video_folder, exist_ok=True)
    for name, first in starts.items():
        with record(Path(video_folder, f"{name_prefix}-{name}.mp4"), fps) as add_frame:
            for frame in frames[first:][:video_length]:
                add_frame(frame)
