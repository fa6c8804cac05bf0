from gymnasium.utils import EzPickle
from gymnasium.utils.colorize import colorize

from gymport.adapters.gym.standin.utilities import reraise

__all__ = ["EzPickle", "colorize", "reraise"]
