"""The key codes that envs map to actions, and the size of a viewer. No keys or clicks arrive."""

import string
from typing import Any

RELEASE, PRESS, REPEAT = range(3)
MOUSE_BUTTON_LEFT, MOUSE_BUTTON_RIGHT, MOUSE_BUTTON_MIDDLE = range(3)
KEY_SPACE = 32
KEY_ESCAPE, KEY_ENTER, KEY_TAB, KEY_BACKSPACE = range(256, 260)
KEY_RIGHT, KEY_LEFT, KEY_DOWN, KEY_UP = range(262, 266)
KEY_LEFT_SHIFT, KEY_RIGHT_SHIFT = 340, 344
globals().update({f"KEY_{key}": ord(key) for key in string.ascii_uppercase + string.digits})


def get_window_size(window: Any) -> Any:
    return window.get_dimensions()


get_framebuffer_size = get_window_size
