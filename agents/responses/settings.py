"""The PPO settings of each seat's responses, which a study keeps from its start to its end."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from gymport.envs.errors import UsageError, require
from gymport.envs.platoon.settings import PlatoonSettings
from gymport.envs.platoon.views import AGENTS, ATTACKER
from gymport.envs.registry import HAS_NATIVE_VECTORS

from ..ppo import PPOConfig
from ..run_folder.defaults import tuned_settings

# A plan of format 1 holds only the settings that were asked for. These were the others.
_FORMAT_1 = {
    "nn_architecture_actor": [(32, "relu")] * 2,
    "nn_architecture_critic": [(32, "relu")] * 2,
    "num_trajectories": 256,
    "num_steps_trajectory": 32,
    "num_minibatches": 8,
    "num_epochs": 2,
    "mixed_precision": True,
    "learning_rate_actor": 3e-3,
    "learning_rate_critic": 3e-3,
    "gamma": 0.97,
    "lam": 0.8,
    "entropy_coef": 0.02,
    "entropy_coef_decay": 0.997,
}
_FORMAT_1_PLATOON_V6 = {
    "nn_architecture_critic": [(64, "relu")],
    "share_network": True,
    "finite_horizon": True,
    "num_trajectories": 512,
    "num_steps_trajectory": 16,
    "num_epochs": 1,
    "num_minibatches": 6,
    "update_share": 0.33,
    "learning_rate_actor": 4e-3,
    "learning_rate_critic": 4e-3,
    "value_coef": 30,
    "max_grad_norm": 5,
    "gamma": 0.99,
    "lam": 0.2,
    "entropy_coef": 0.06,
    "entropy_coef_decay": 0.9985,
}


def response_config(settings: PlatoonSettings, role: str, given: Mapping[str, Any]) -> PPOConfig:
    """The tuned settings of a seat, under those that are given."""
    require("torch", "torch")
    if not HAS_NATIVE_VECTORS:
        raise UsageError("Training in a seat needs Gymnasium 1.0 or later. Upgrade Gymnasium.")
    tuned = tuned_settings(settings.id, settings.config, role, self_play=False)
    if role == ATTACKER:  # It sees the time in every game.
        tuned["finite_horizon"] = True
    return PPOConfig.from_settings(tuned, given)


def given_settings(
    settings: PlatoonSettings, config: Mapping[str, Any], steps: int | None
) -> dict[str, Any]:
    """The PPO settings that were asked for, checked and in the form that a plan stores."""
    given = {**config, **({} if steps is None else {"steps": steps})}
    checked = response_config(settings, ATTACKER, given)
    return {name: getattr(checked, name) for name in given}


def all_settings(settings: PlatoonSettings, given: Mapping[str, Any]) -> dict[str, Any]:
    """Every setting of both seats. A plan stores them, since the tuned ones change by release."""
    return {role: asdict(response_config(settings, role, given)) for role in AGENTS}


def format_1_settings(settings: PlatoonSettings, given: Mapping[str, Any]) -> dict[str, Any]:
    """What `all_settings` would have stored in a plan of format 1."""
    return {role: _format_1(settings, role) | dict(given) for role in AGENTS}


def _format_1(settings: PlatoonSettings, role: str) -> dict[str, Any]:
    today = response_config(settings, role, {})
    shape = "num_slots", "slot_blocks", "normalize_observations"
    former = _FORMAT_1 | {name: getattr(today, name) for name in shape}
    former["finite_horizon"] = role == ATTACKER
    if settings.id == "Platoon-v6":
        former |= _FORMAT_1_PLATOON_V6
        former |= {"memory": role != ATTACKER, "slot_parts": today.slot_parts}
    return former
