"""Writes frames to an animation, a video or a picture."""

import errno
import os
import subprocess
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from .errors import UsageError, require
from .files import replacing

AddFrame = Callable[[np.ndarray], None]

# Pillow holds a whole GIF in memory, at one byte a pixel.
MAX_GIF_PIXELS = 1_000_000_000
VIDEO_CODECS = {".mp4": "libx264", ".webm": "libvpx-vp9"}


@contextmanager
def record(path: str | os.PathLike[str], fps: float) -> Iterator[AddFrame]:
    """Yield a function that adds an RGB frame. A PNG keeps the last one."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".gif", ".png", *VIDEO_CODECS):
        raise UsageError(f"Cannot record to {path}: name a .gif, .mp4, .webm or .png file.")
    with replacing(path) as draft:
        writer: AbstractContextManager[AddFrame]
        writer = _video(draft, fps) if suffix in VIDEO_CODECS else _pictures(draft, fps)
        with writer as add:
            yield lambda frame: add(_as_rgb(frame))
        if draft.is_file() and not draft.stat().st_size:
            raise UsageError(f"There was no frame to write to {path}.")


def _as_rgb(frame: np.ndarray) -> np.ndarray:
    """A video would take any other bytes for RGB, and come out as noise."""
    array = np.asarray(frame)
    if array.dtype != np.uint8 or array.shape[2:] not in ((), (3,), (4,)) or array.ndim < 2:
        found = "None" if frame is None else f"{array.dtype} of shape {array.shape}"
        raise UsageError(f"render() must give a uint8 array of shape (H, W, 3), not {found}.")
    return array if array.shape[2:] == (3,) else np.asarray(Image.fromarray(array).convert("RGB"))


@contextmanager
def _pictures(path: Path, fps: float) -> Iterator[AddFrame]:
    animated = path.suffix.lower() == ".gif"
    pictures: list[Image.Image] = []

    def add(frame: np.ndarray) -> None:
        picture = Image.fromarray(frame)
        if not animated:
            pictures[:] = [picture]
        elif len(pictures) * picture.width * picture.height > MAX_GIF_PIXELS:
            raise UsageError(f"{len(pictures):,} frames are too many for a GIF. Record an .mp4.")
        else:
            pictures.append(picture.quantize(method=Image.Quantize.FASTOCTREE))

    yield add
    if pictures and animated:
        # Viewers slow down any frame that is shorter than 20 ms.
        duration = max(20, 1000 / fps)
        pictures[0].save(path, save_all=True, append_images=pictures[1:], duration=duration, loop=0)
    elif pictures:
        pictures[0].save(path)


@contextmanager
def _video(path: Path, fps: float) -> Iterator[AddFrame]:
    executable = require("imageio_ffmpeg", "video").get_ffmpeg_exe()
    encoder: _Encoder | None = None

    def add(frame: np.ndarray) -> None:
        nonlocal encoder
        encoder = encoder or _Encoder(executable, path, fps, frame.shape[:2])
        encoder.add(frame)

    try:
        yield add
        if encoder is not None:
            encoder.finish()
    finally:
        if encoder is not None:
            encoder.stop()


class _Encoder:
    """An ffmpeg process. imageio's own writer does not notice when that fails."""

    def __init__(self, executable: str, path: Path, fps: float, shape: tuple[int, ...]) -> None:
        self._path, self._shape = path, shape
        source = f"-f rawvideo -pix_fmt rgb24 -s {shape[1]}x{shape[0]} -r {fps} -i -"
        even_size = "-vf scale=ceil(iw/2)*2:ceil(ih/2)*2 -pix_fmt yuv420p"
        options = (
            f"-y -v error -xerror {source} {even_size} -c:v {VIDEO_CODECS[path.suffix.lower()]}"
        )
        self._process: Any = subprocess.Popen(
            [executable, *options.split(), "-crf", "25", f"file:{path}"],
            stdin=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )

    def add(self, frame: np.ndarray) -> None:
        if frame.shape[:2] != self._shape:
            sizes = f"{self._shape} and {frame.shape[:2]}"
            raise UsageError(f"A video's frames have one size, not {sizes}.")
        try:
            self._process.stdin.write(frame.tobytes())
        except BrokenPipeError:
            self.finish()

    def finish(self) -> None:
        complaints = self._process.communicate()[1].decode(errors="replace").strip()
        if self._process.returncode or complaints:
            is_full = os.strerror(errno.ENOSPC) in complaints
            last = complaints.rpartition("\n")[2] or f"status {self._process.returncode}"
            reason = os.strerror(errno.ENOSPC) if is_full else f"ffmpeg failed ({last})"
            raise OSError(errno.ENOSPC if is_full else errno.EIO, reason, str(self._path))

    def stop(self) -> None:
        if self._process.returncode is None:
            self._process.kill()
            self._process.communicate()
