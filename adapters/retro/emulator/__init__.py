"""stable-retro's emulator as a console, in this process or in a worker."""

from ...moved import moved_names

__getattr__ = moved_names(__name__)
