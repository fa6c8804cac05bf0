"""The screen of an env on a gamepad: what it draws, or else what it observes."""

from typing import Any

import numpy as np
from PIL import Image

from gymport.common.arguments import whole_number
from gymport.common.errors import UsageError

from .layouts import SCREENS

MAX_SIDE = 4096


def can_draw(game: Any) -> bool:
    """Whether it draws into arrays, which it is told to if it has no mode yet."""
    mode = getattr(game, "render_mode", None)
    if mode is None and "rgb_array" in game.metadata.get("render_modes", ()):
        game.unwrapped.render_mode = mode = "rgb_array"
    return mode == "rgb_array"


def is_picture(value: Any) -> bool:
    """For an array or for a space: RGB or gray bytes."""
    shape = getattr(value, "shape", None) or ()
    is_bytes = getattr(value, "dtype", None) == np.uint8
    return is_bytes and len(shape) >= 2 and shape[2:] in ((), (1,), (3,))


def screen_size(wanted: Any, console: str | None) -> tuple[int, int] | None:
    """The width and height that `screen_size=` asks for."""
    if wanted is None:
        return None
    if isinstance(wanted, str) and wanted == "console" and console is not None:
        return SCREENS[console]
    if not isinstance(wanted, list | tuple) or len(wanted) != 2:
        raise UsageError(
            f'screen_size must be (width, height), or "console" with a console, not {wanted!r}.'
        )
    width, height = (whole_number("A side of the screen", side, 1, MAX_SIDE) for side in wanted)
    return width, height


def as_screen(picture: np.ndarray, size: tuple[int, int] | None) -> np.ndarray:
    """A new RGB array. Scaling repeats or drops pixels, so it makes no new colours."""
    if picture.shape[2:] != (3,):
        picture = picture.reshape(*picture.shape[:2], 1).repeat(3, 2)
    if size is None or size == picture.shape[1::-1]:
        return np.array(picture, order="C")
    return np.array(Image.fromarray(picture).resize(size, Image.Resampling.NEAREST))
