"""Methods of pandas and Pillow as they were. Each gets the one that it replaces first."""

import sys
from typing import Any

from ..numpy.arguments import Function


def label_of_extreme(today: Function, values: Any, /, *args: Any, **kwargs: Any) -> Any:
    position = today(values, *args, **kwargs)
    is_series = isinstance(values, getattr(sys.modules.get("pandas"), "Series", ()))
    return values.index[position] if is_series else position


def resize(
    today: Function, image: Any, /, size: Any, resample: Any = 0, *args: Any, **kw: Any
) -> Any:
    return today(image, size, resample, *args, **kw)


def _greying(weights: tuple[int, int, int]) -> Function:
    def convert(today: Function, image: Any, /, mode: Any = None, *args: Any, **kw: Any) -> Any:
        if mode != "L" or image.mode not in ("RGB", "RGBA") or args or kw:
            return today(image, mode, *args, **kw)
        import numpy as np
        from PIL import Image

        grey = np.asarray(image)[..., :3] @ np.array(weights, np.uint32) // sum(weights)
        return Image.fromarray(grey.astype(np.uint8))

    return convert


grey_rounded_down, grey_in_thousandths = _greying((19595, 38470, 7471)), _greying((299, 587, 114))
