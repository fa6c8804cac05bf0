"""The platoon game in PettingZoo, and one seat of any PettingZoo game as a Gymnasium env."""

from gymport.envs.errors import require

require("pettingzoo", "pettingzoo")

from . import platoon  # noqa: E402
from .seats import Seat, seat  # noqa: E402

__all__ = ["Seat", "platoon", "seat"]

platoon.register()
