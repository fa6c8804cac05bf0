"""Finds the policy that a command line names."""

import copy
import inspect
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

from gymport.adapters.common.policy import Policy, sample_allowed
from gymport.adapters.targets import build, load_object, names_code
from gymport.envs.cloud.env import CloudArenaEnv, OriginalCloudArenaEnv
from gymport.envs.errors import UsageError, unknown_name
from gymport.envs.grid.env import GridCollectEnv, GridReachEnv

from .scripted import cloud, grid, platoon

Factories = Mapping[str, Callable[[Any], Policy]]


class RandomPolicy:
    """Random allowed actions, for any env."""

    def __init__(self, env: gymnasium.Env) -> None:
        self._space = copy.deepcopy(env.action_space)

    def reset(self, seed: int | None = None) -> None:
        if seed is not None:
            # The env gets the same seed, and the two streams must not be one.
            self._space.seed(int(np.random.SeedSequence([seed, 1]).generate_state(1)[0]))

    def __call__(self, observation: Any, action_mask: Any = None) -> Any:
        return sample_allowed(self._space, action_mask)


def scripted_policies(env: Any, role: str | None = None) -> Factories:
    """The scripted policies of this env's family, by name."""
    if is_platoon(env):
        return platoon.ATTACKERS if role == "attacker" else platoon.DEFENDERS
    family: Factories = {}
    if isinstance(env.unwrapped, GridCollectEnv | GridReachEnv):
        family = grid.POLICIES
    elif isinstance(env.unwrapped, CloudArenaEnv | OriginalCloudArenaEnv):
        family = cloud.POLICIES
    return {**family, "random": RandomPolicy}


def is_platoon(env: Any) -> bool:
    try:
        platoon.settings_of(env)
    except UsageError:
        return False
    return True


def find_policy(name: str, env: Any, role: str | None = None) -> Policy:
    """A scripted policy, a trained one (run folder or .pt file), an equilibrium from
    `gymport solve`, or `file.py:callable`. `role` is the seat in the platoon game."""
    scripted = scripted_policies(env, role)
    if name in scripted:
        return scripted[name](env)
    if names_code(name):
        found = load_object(name)
        if not callable(found):
            raise UsageError(f"{name} is not callable. A policy maps an observation to an action.")
        return build(found, {}) if inspect.isclass(found) else found
    path = Path(name)
    if path.is_dir() or (path.is_file() and path.suffix.lower() == ".pt"):
        return _trained_policy(path, env, role)
    if path.is_file():
        from .solver import load_equilibrium_policy

        return load_equilibrium_policy(path, role or "defender")
    if path.suffix or len(path.parts) > 1:
        raise UsageError(f"There is no run folder or policy file {name}.")
    raise unknown_name("policy", name, scripted)


def _trained_policy(path: Path, env: Any, role: str | None) -> Policy:
    from .ppo.spaces import describe
    from .run_folder.files import load_trained_policy

    policy = load_trained_policy(path, role)
    # The spaces of a game depend on the seat, and its masks give a misfit away.
    is_alone = isinstance(env, gymnasium.Env) and role is None
    if is_alone and describe(policy.action_space) != describe(env.action_space):
        raise UsageError(
            f"{path} was trained on {policy.actor.inputs} observed values and "
            f"{policy.action_space}, but the env takes actions in {env.action_space}. "
            "Use the env and settings of its training."
        )
    return policy
