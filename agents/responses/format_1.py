"""A plan of format 1 holds only the settings that were asked for. These were the others.

They stay as they are, so that such a run resumes as it began.
"""

from collections.abc import Mapping
from typing import Any

from gymport.envs.platoon.settings import PlatoonSettings, platoon_settings
from gymport.envs.platoon.views import AGENTS, ATTACKER

from .settings import response_config

_METHOD = {"explore": 0.0, "alternate": False}
_PPO = {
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
_PLATOON_V6 = {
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


def completed(plan: Mapping[str, Any]) -> dict[str, Any]:
    """The plan with all that a later format would have stored."""
    settings = platoon_settings(plan["game"], plan["env_config"])
    responses = {role: _seat(settings, role) | dict(plan["ppo"]) for role in AGENTS}
    return {**plan, **_METHOD, "responses": responses}


def _seat(settings: PlatoonSettings, role: str) -> dict[str, Any]:
    today = response_config(settings, role, {})
    shape = "num_slots", "slot_blocks", "normalize_observations"
    former = _PPO | {name: getattr(today, name) for name in shape}
    former["finite_horizon"] = role == ATTACKER
    if settings.id == "Platoon-v6":
        former |= _PLATOON_V6
        former |= {"memory": role != ATTACKER, "slot_parts": today.slot_parts}
    return former
