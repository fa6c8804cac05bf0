"""Retro pipelines: stable-retro games and envs on a gamepad, for SB3 and PettingZoo.

Each part is imported when it is first used, and so are stable-retro, SB3, OpenCV and pygame.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
