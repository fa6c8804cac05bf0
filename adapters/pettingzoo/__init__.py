"""PettingZoo: the platoon game, old multi-agent gym envs, and one seat of any game as an env."""

from gymport.common.errors import require

require("pettingzoo", "pettingzoo")

from . import platoon  # noqa: E402
from .from_gym import to_pettingzoo  # noqa: E402
from .seats import Seat, seat  # noqa: E402

__all__ = ["Seat", "platoon", "seat", "to_pettingzoo"]

platoon.register()
