"""The PPO settings of each seat's responses, which a study keeps from its start to its end."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from gymport.common.errors import UsageError, require
from gymport.envs.platoon.views import AGENTS, ATTACKER
from gymport.envs.registry import HAS_NATIVE_VECTORS

from ..games.opening import Game, OwnGame
from ..ppo import PPOConfig
from ..run_folder.defaults import seat_settings
from ..scripted.platoon import is_platoon


def response_config(settings: Game, role: str, given: Mapping[str, Any]) -> PPOConfig:
    """The tuned settings of a seat, under those that are given."""
    require("torch", "torch")
    if not (HAS_NATIVE_VECTORS or isinstance(settings, OwnGame)):
        raise UsageError("Training in a seat needs Gymnasium 1.0 or later. Upgrade Gymnasium.")
    tuned = seat_settings(settings, role, self_play=False)
    if role == ATTACKER and is_platoon(settings):  # It sees the time in every platoon game.
        tuned["finite_horizon"] = True
    return PPOConfig.from_settings(tuned, given)


def given_settings(settings: Game, config: Mapping[str, Any], steps: int | None) -> dict[str, Any]:
    """The PPO settings that were asked for, checked and in the form that a plan stores."""
    given = {**config, **({} if steps is None else {"steps": steps})}
    checked = response_config(settings, ATTACKER, given)
    return {name: getattr(checked, name) for name in given}


def all_settings(settings: Game, given: Mapping[str, Any]) -> dict[str, Any]:
    """Every setting of both seats. A plan stores them, since the tuned ones change by release."""
    return {role: asdict(response_config(settings, role, given)) for role in AGENTS}
