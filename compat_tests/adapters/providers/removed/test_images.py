"""Pillow's removed names, and OpenCV without windows."""

import pytest

from compat_tests.support import framework
from gymport.adapters import legacy_imports


def test_pillow_measures_text():
    legacy_imports()
    from PIL import Image, ImageDraw, ImageFont

    font = ImageFont.load_default()
    size = ImageDraw.Draw(Image.new("L", (1, 1))).textsize("return", font)
    assert size == font.getsize("return") and size[0] > size[1] > 0


def test_a_headless_opencv_goes_on_without_windows(capsys):
    legacy_imports()
    cv2 = framework("cv2")
    if "NONE" not in cv2.getBuildInformation().partition("GUI:")[2].splitlines()[0]:
        pytest.skip("this OpenCV has windows")
    for _ in range(2):
        cv2.imshow("game", None)
    assert cv2.waitKey(1) == -1 and cv2.destroyAllWindows() is None
    assert capsys.readouterr().err.count("no windows") == 1
