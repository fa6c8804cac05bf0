"""The frame, palette, text and legend that every family's pictures share."""

import functools
from collections.abc import Mapping

import numpy as np
from PIL import Image, ImageDraw, ImageFont

Color = tuple[int, int, int]

# The brightness differs from each to the next, so that they stay apart in gray.
BACKGROUND: Color = (18, 20, 26)
PANEL: Color = (44, 48, 58)
PURPLE: Color = (110, 50, 160)
RED: Color = (215, 55, 45)
BLUE: Color = (70, 140, 235)
MUTED: Color = (150, 155, 165)
GREEN: Color = (110, 220, 150)
YELLOW: Color = (255, 220, 70)
INK: Color = (242, 244, 248)


@functools.cache
def font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


@functools.lru_cache(maxsize=4096)
def _lettering(text: str, size: int, anchor: str) -> tuple[Image.Image, int, int]:
    """The text as a mask, with its offset from the anchor. Shaping it is most of a frame's cost."""
    left, top, right, bottom = map(int, font(size).getbbox(text, anchor=anchor))
    mask = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(mask).text((-left, -top), text, 255, font(size), anchor)
    return mask, left, top


class Frame:
    """A picture of fixed size. Shapes go through `draw`, Pillow's ImageDraw."""

    def __init__(self, width: int, height: int, background: Color = BACKGROUND) -> None:
        self.image = Image.new("RGB", (width, height), background)
        self.draw = ImageDraw.Draw(self.image)

    def text(
        self, x: float, y: float, text: str, size: int = 14, color: Color = INK, anchor: str = "lm"
    ) -> None:
        """Write one line. `anchor` is Pillow's: "lm" is left and middle, "mm" the centre."""
        mask, left, top = _lettering(text, size, anchor)
        self.image.paste(color, (round(x) + left, round(y) + top), mask)

    def legend(self, x: float, y: float, entries: Mapping[str, Color], size: int = 13) -> None:
        """A row of swatches with their meanings, which wraps at the picture's edge."""
        start = x
        for label, color in entries.items():
            width = size + 5 + _lettering(label, size, "lm")[0].width
            if x > start and x + width > self.image.width - 4:
                x, y = start, y + size + 6
            self.draw.rectangle((x, y - size / 2, x + size, y + size / 2), color, MUTED)
            self.text(x + size + 5, y, label, size)
            x += width + 14

    def pixels(self) -> np.ndarray:
        return np.array(self.image)


def blend(start: Color, end: Color, share: float) -> Color:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(start, end, strict=True))
    return red, green, blue
