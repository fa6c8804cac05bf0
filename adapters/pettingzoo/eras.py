"""PettingZoo 1.22 gives the infos of a parallel reset only when asked for them."""

import inspect
from typing import Any

from pettingzoo import ParallelEnv

INFOS_ON_REQUEST = "return_info" in inspect.signature(ParallelEnv.reset).parameters


def reset_parallel(game: Any, seed: int | None, options: dict[str, Any] | None) -> Any:
    """The observations and the infos, in any release."""
    request = {"return_info": True} if INFOS_ON_REQUEST else {}
    return game.reset(seed=seed, options=options, **request)
