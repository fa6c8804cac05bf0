"""The image functions of `scipy.misc`. As there, all but 8-bit data is stretched over 0 to 255."""

import numbers
from typing import Any

import numpy as np
from PIL import Image

from gymport.common.errors import UsageError

_FILTERS = {
    "nearest": Image.Resampling.NEAREST,
    "lanczos": Image.Resampling.LANCZOS,
    "bilinear": Image.Resampling.BILINEAR,
    "bicubic": Image.Resampling.BICUBIC,
    "cubic": Image.Resampling.BICUBIC,
}


def bytescale(data: Any, cmin: Any = None, cmax: Any = None, high: int = 255, low: int = 0) -> Any:
    if data.dtype == np.uint8:
        return data
    data = data.astype(np.uint8) if data.dtype == bool else data
    darkest = data.min() if cmin is None else cmin
    brightest = data.max() if cmax is None else cmax
    gain = (high - low) / float(brightest - darkest or 1)
    return (np.clip((data - darkest) * gain + low, low, high) + 0.5).astype(np.uint8)


def toimage(
    arr: Any,
    high: int = 255,
    low: int = 0,
    cmin: Any = None,
    cmax: Any = None,
    *,
    mode: str | None = None,
    channel_axis: int | None = None,
) -> Image.Image:
    data = np.asarray(arr)
    if mode not in (None, "F", "L", "RGB", "RGBA"):
        raise UsageError(f"gymport's scipy.misc has the modes F, L, RGB and RGBA, not {mode!r}.")
    if mode == "F":
        return Image.fromarray(data.astype(np.float32))
    if data.ndim == 3:
        if channel_axis is None:
            channel_axis = data.shape.index(3 if 3 in data.shape else 4)
        data = np.moveaxis(data, channel_axis, -1)
    return Image.fromarray(np.ascontiguousarray(bytescale(data, cmin, cmax, high, low)))


def imresize(arr: Any, size: Any, interp: str = "bilinear", mode: str | None = None) -> Any:
    """`size` is a percentage, a fraction, or the rows and columns."""
    image = toimage(arr, mode=mode)
    if isinstance(size, numbers.Real):
        factor = float(size) / 100 if isinstance(size, numbers.Integral) else float(size)
        size = int(image.height * factor), int(image.width * factor)
    return np.array(image.resize((size[1], size[0]), _FILTERS[interp]))


def imread(name: Any, flatten: bool = False, mode: str | None = None) -> Any:
    with Image.open(name) as file:
        if mode is None and file.mode == "P":
            mode = "RGBA" if "transparency" in file.info else "RGB"
        image = file.convert(mode or ("L" if file.mode == "1" else file.mode))
    return np.array(image.convert("F") if flatten else image)


def imsave(name: Any, arr: Any, format: str | None = None) -> None:
    toimage(arr, channel_axis=2).save(name, format)
