"""Any env as a console, with its actions laid out on a gamepad."""

from ...moved import moved_names

__getattr__ = moved_names(__name__)
