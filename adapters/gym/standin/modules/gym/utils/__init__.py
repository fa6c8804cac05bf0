from gymnasium.utils import EzPickle
from gymnasium.utils.colorize import colorize

__all__ = ["EzPickle", "colorize"]
