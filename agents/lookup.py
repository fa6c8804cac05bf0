"""Finds the policy that a command line names. The stored kinds are listed in `loaders.py`."""

import copy
import functools
import inspect
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from gymport.adapters.hook.loans import Loan
from gymport.adapters.makers import build
from gymport.adapters.named_code import load_object
from gymport.adapters.naming import Target
from gymport.common.errors import UsageError, unknown_name
from gymport.common.policy import Policy, sample_allowed
from gymport.common.trust import trusting
from gymport.envs.cloud.env import CloudArenaEnv, OriginalCloudArenaEnv
from gymport.envs.grid.env import GridCollectEnv, GridReachEnv

from .games.opening import OwnGame
from .games.players import scripted_players
from .loaders import holds_no_policy, loader_of, spaces_of
from .run_folder.plan import live_policy
from .scripted import cloud, grid
from .scripted.platoon import is_platoon

__all__ = ["RandomPolicy", "find_policy", "is_platoon", "scripted_policies"]

Factories = Mapping[str, Callable[[Any], Policy]]


class RandomPolicy:
    """Random allowed actions, for any env."""

    def __init__(self, env: Any, role: Any = None) -> None:
        self._space = copy.deepcopy(spaces_of(env, role)[1])

    def reset(self, seed: int | None = None) -> None:
        if seed is not None:
            # The env gets the same seed, and the two streams must not be one.
            self._space.seed(int(np.random.SeedSequence([seed, 1]).generate_state(1)[0]))

    def __call__(self, observation: Any, action_mask: Any = None) -> Any:
        return sample_allowed(self._space, action_mask)


def scripted_policies(env: Any, role: str | None = None) -> Factories:
    """The scripted policies of this env's family, by name."""
    if is_platoon(env) or isinstance(env, OwnGame):
        return scripted_players(env, role)
    family: Factories = {}
    if isinstance(env.unwrapped, GridCollectEnv | GridReachEnv):
        family = grid.POLICIES
    elif isinstance(env.unwrapped, CloudArenaEnv | OriginalCloudArenaEnv):
        family = cloud.POLICIES
    return {**family, "random": functools.partial(RandomPolicy, role=role)}


def find_policy(
    name: str | os.PathLike[str], env: Any, role: Any = None, *, trust: bool = False
) -> Policy:
    """The policy that a name stands for in this env, or in the seat `role` of this game.

    The name is that of a scripted policy, `file.py:callable`, or a path that one of the loaders
    takes: a run folder or weight file, a solution, a mixture, a model of SB3 or
    stable-baselines 2, or an rllab snapshot. Without `trust`, a file that asks for unknown code is
    refused.
    """
    if (given_as_callable := live_policy(os.fspath(name))) is not None:
        return given_as_callable
    target = Target.of(name)
    if loader := loader_of(target):
        with trusting(trust):
            return loader.load(target, env, role)
    scripted = scripted_policies(env, role)
    # A folder that holds no policy does not hide a scripted one.
    if target in scripted and not (target.path and target.path.is_file()):
        return scripted[target](env)
    if target.is_code:
        return _load_code(target)
    if target.path:
        raise holds_no_policy(target)
    if Path(target).suffix or len(Path(target).parts) > 1:
        raise UsageError(f"There is no run folder or policy file {target}.")
    raise unknown_name("policy", target, scripted)


def _load_code(target: Target) -> Policy:
    with Loan().opened() as loan:
        found = load_object(target, loan)
        if not callable(found):
            raise UsageError(
                f"{target} is not callable. A policy maps an observation to an action."
            )
        policy = build(found, {}) if inspect.isclass(found) else found
    return loan.lend_to(policy)
