from gymnasium.utils.colorize import color2num, colorize

__all__ = ["color2num", "colorize"]
