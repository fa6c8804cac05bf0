"""Names that Pillow has removed, and the windows that OpenCV's headless build lacks."""

import re
import time
from functools import partial
from typing import Any

from ...hook import settings
from ...hook.patches import Patches

_OF_WINDOWS = """
    destroyAllWindows destroyWindow moveWindow namedWindow resizeWindow setWindowTitle
    setWindowProperty startWindowThread
"""


def restore_images(patches: Patches) -> None:
    patches.after_import("PIL.Image", partial(_restore_image, patches))
    patches.after_import("PIL.ImageDraw", partial(_restore_drawing, patches))
    patches.after_import("PIL.ImageFont", partial(_restore_fonts, patches))
    patches.after_import("cv2", partial(_go_on_without_windows, patches))


def _restore_image(patches: Patches, image: Any) -> None:
    filters = {"ANTIALIAS": image.LANCZOS, "CUBIC": image.BICUBIC, "LINEAR": image.BILINEAR}
    patches.add_missing(image, {**filters, "fromstring": image.frombytes})


def _restore_drawing(patches: Patches, drawing: Any) -> None:
    def textsize(self: Any, text: str, font: Any = None, spacing: int = 4) -> Any:
        return self.textbbox((0, 0), text, font, spacing=spacing)[2:]

    patches.add_missing(drawing.ImageDraw, {"textsize": textsize, "multiline_textsize": textsize})


def _restore_fonts(patches: Patches, fonts: Any) -> None:
    for kind in fonts.ImageFont, fonts.FreeTypeFont:
        patches.add_missing(kind, {"getsize": lambda self, text: self.getbbox(text)[2:]})


def _go_on_without_windows(patches: Patches, cv2: Any) -> None:
    def imshow(*_: Any, **__: Any) -> None:
        settings.announce(
            "cv2", "this build of OpenCV has no windows, so cv2.imshow shows nothing."
        )

    def wait_for_key(delay: int = 0) -> int:
        time.sleep(max(delay, 0) / 1000)
        return -1

    if re.search(r"GUI:\s+NONE", cv2.getBuildInformation()):
        for name in _OF_WINDOWS.split():
            patches.replace(cv2, name, lambda *_, **__: None)
        patches.replace(cv2, "imshow", imshow)
        patches.replace(cv2, "waitKey", wait_for_key)
