"""What training knows about the core envs: tuned settings, and which env judges a run."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from gymport.envs.cloud.phases import LAST_PHASE

from ..games.opening import Game, OwnGame
from ..ppo import PPOConfig

# From this phase on, the curriculum of CloudArena-v1 makes a share of its episodes boss fights.
FIRST_BOSS_PHASE, BOSS_PROBABILITY = 3, 0.5

_GYMNASIUM_SETTINGS = ("max_episode_steps", "render_mode")

Settings = dict[str, Any]


def _both_networks(*widths: int) -> Settings:
    layers = [(width, "relu") for width in widths]
    return {"nn_architecture_actor": layers, "nn_architecture_critic": layers}


_BATCHED = {
    "num_trajectories": 256,
    "num_steps_trajectory": 32,
    "num_minibatches": 8,
    "num_epochs": 2,
    "num_episodes_validate": 256,
    "mixed_precision": True,
    "learning_rate_actor": 3e-3,
    "learning_rate_critic": 3e-3,
    "gamma": 0.97,
    "lam": 0.8,
    "entropy_coef": 0.02,
    "entropy_coef_decay": 0.997,
}
_PLATOON = _BATCHED | _both_networks(32, 32) | {"steps": 2_000_000}
_CLOUD = _BATCHED | {"normalize_observations": False, "gamma": 0.99, "lam": 0.9, "steps": 1_200_000}
# For the platoons whose vehicles have several vulnerabilities.
_VULNERABILITIES = {
    "optimizer": "soap",
    "nn_architecture_critic": [(64, "relu")],
    "share_network": True,
    "finite_horizon": True,
    "num_trajectories": 512,
    "num_steps_trajectory": 16,
    "num_epochs": 1,
    "max_grad_norm": 5,
}
_DEFENSE = _VULNERABILITIES | {
    "learning_rate_actor": 0.015,
    "learning_rate_critic": 0.015,
    "value_coef": 2,
    "gamma": 0.93,
    "lam": 0.6,
    "entropy_coef": 0.04,
    "entropy_coef_decay": 0.995,
}
# A user's game is stepped in Python, so it gets fewer and smaller batches.
_IN_PYTHON = {
    "num_trajectories": 64,
    "num_steps_trajectory": 32,
    "num_minibatches": 4,
    "num_episodes_validate": 20,
    "steps": 200_000,
}
# Platoon-v6 goes on improving for this long.
_LONG_RUN = {"steps": 20_000_000, "entropy_coef_decay": 0.9992, "num_episodes_validate": 2048}
_TUNED: dict[str, Settings] = {
    "GridCollect-v0": _BATCHED
    | {
        "num_trajectories": 512,
        "normalize_observations": False,
        "entropy_coef": 0.03,
        "entropy_coef_decay": 0.994,
        "steps": 6_000_000,
    },
    **{f"Platoon-v{version}": {"num_trajectories": 128, "steps": 200_000} for version in (0, 1, 2)},
    **{f"Platoon-v{version}": {"steps": 800_000} for version in (3, 4, 5)},
    "Platoon-v6": _VULNERABILITIES
    | {
        "memory": True,
        "num_minibatches": 6,
        "update_share": 0.33,
        "learning_rate_actor": 0.01,
        "learning_rate_critic": 0.01,
        "value_coef": 30,
        "gamma": 0.997,
        "lam": 0.5,
        "entropy_coef": 0.06,
        "entropy_coef_decay": 0.9985,
        "num_episodes_validate": 512,
        "steps": 10_000_000,
    },
    "PlatoonDefense-v0": _DEFENSE,
    "PlatoonDefense-v1": _DEFENSE,
    "PlatoonDefense-v2": _DEFENSE,
    "GridReach-v0": _BATCHED | {"num_trajectories": 128, "steps": 500_000},
    # On v0's observation, the most likely action analyses the same resources until time runs out.
    "CloudArena-v0": _CLOUD
    | {
        "num_trajectories": 64,
        "num_episodes_validate": 32,
        "steps": 300_000,
        "sample_actions": True,
    },
    "CloudArena-v1": _CLOUD | _both_networks(32, 32),
}


def tuned_settings(
    core_id: str | None, env: Mapping[str, Any], role: str | None, self_play: bool
) -> Settings:
    """PPO settings for a core env. Other envs use the defaults of `PPOConfig`."""
    if core_id is None:
        return {}
    if core_id.startswith("Platoon"):
        slots = _vehicle_slots(core_id, env, role)
        tuned = _PLATOON | _TUNED.get(core_id, {}) | slots | {"sample_actions": self_play}
        if core_id == "Platoon-v6" and role is None and not self_play:
            tuned |= _LONG_RUN
        if role == "attacker":  # It sees the true state.
            tuned["memory"] = False
        if env.get("values") is not None or env.get("probs") is not None:
            # What never changes would be scaled to 0, and the vehicles would all look alike.
            tuned["normalize_observations"] = False
        return tuned
    if core_id == "CloudArena-v1":
        from gymport.envs.cloud.observation import ROW_SIZE
        from gymport.envs.cloud.state import SLOTS

        return _TUNED[core_id] | {"num_slots": SLOTS, "slot_blocks": [ROW_SIZE]}
    if core_id == "GridCollect-v0" and env.get("observation") == "original":
        return _TUNED[core_id] | {"normalize_observations": True}
    return _TUNED.get(core_id, {})


def seat_settings(game: Game, role: str | None, self_play: bool) -> Settings:
    """PPO settings for a side of a game. Without a role, they are those of self-play."""
    if not isinstance(game, OwnGame):
        return tuned_settings(game.id, game.config, role, self_play)
    if game.settings is None or not all(
        game.keeps(one, "observation") and game.keeps(one, "action")
        for one in ([role] if role else game.sides)
    ):
        return _IN_PYTHON | {"sample_actions": self_play}
    return seat_settings(game.settings, role, self_play) | _IN_PYTHON


def own_settings(env: Mapping[str, Any]) -> Settings:
    return {name: value for name, value in env.items() if name not in _GYMNASIUM_SETTINGS}


def _vehicle_slots(core_id: str, env: Mapping[str, Any], role: str | None) -> Settings:
    from gymport.envs.platoon.layout import blocks_of
    from gymport.envs.platoon.settings import platoon_settings

    rules = platoon_settings(core_id, own_settings(env)).rules
    if role == "attacker":
        widths = [1, rules.slots, rules.slots]
    else:
        blocks = blocks_of(rules)
        widths = [size // rules.vehicles for name, size in blocks.items() if name != "clock"]
    parts = rules.slots if rules.slots > 1 else 0
    return {"num_slots": rules.vehicles, "slot_blocks": widths, "slot_parts": parts}


def seat_config(config: PPOConfig, game: Game, role: str) -> PPOConfig:
    """Self-play has one config, whose sizes and slots describe the defender."""
    if role == "defender":
        return config
    platoon = game.settings if isinstance(game, OwnGame) else game
    slots: Settings = {"num_slots": 0, "slot_blocks": ()}
    if config.num_slots and platoon is not None:
        slots = _vehicle_slots(platoon.id, platoon.config, role)
    if not config.slot_parts:
        slots["slot_parts"] = 0
    return replace(config, state_size=None, num_actions=None, **slots)


def default_env_settings(core_id: str | None) -> Settings:
    return {"observation": "scaled"} if core_id == "GridCollect-v0" else {}


def has_curriculum(core_id: str | None, env: Mapping[str, Any]) -> bool:
    is_cloud = core_id is not None and core_id.startswith("CloudArena")
    return is_cloud and not env.keys() & {"phase", "curriculum_ref"}


def curriculum_settings(core_id: str | None, env: Mapping[str, Any], phase: int) -> Settings:
    """The env to train in at a phase."""
    has_bosses = core_id == "CloudArena-v1" and phase >= FIRST_BOSS_PHASE
    bosses = {"boss_probability": BOSS_PROBABILITY} if has_bosses else {}
    return bosses | _at_phase(core_id, env, phase)


def judged_env_settings(core_id: str | None, env: Mapping[str, Any]) -> Settings:
    """A curriculum is judged at its last phase, and recorded episodes on the validation split."""
    if has_curriculum(core_id, env):
        return _at_phase(core_id, env, LAST_PHASE)
    if core_id == "GridCollect-v0" and env.get("data_dir") is not None:
        return {**env, "split": "validation"}
    return dict(env)


def _at_phase(core_id: str | None, env: Mapping[str, Any], phase: int) -> Settings:
    setting: Settings = (
        {"curriculum_ref": [phase]} if core_id == "CloudArena-v0" else {"phase": phase}
    )
    return {**env, **setting}
