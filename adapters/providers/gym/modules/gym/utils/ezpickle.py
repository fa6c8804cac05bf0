from gymnasium.utils import EzPickle

__all__ = ["EzPickle"]
