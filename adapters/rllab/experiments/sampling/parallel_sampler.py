"""Rollouts of one env and policy, in every worker of the pool."""

import math
import pickle
from collections.abc import Sequence
from typing import Any

from ....common import pickling
from ...api import seeding, tensor_utils
from ...api.paths import rollout
from .pool import SharedGlobal, singleton_pool

__all__ = [
    "initialize",
    "populate_task",
    "sample_paths",
    "set_seed",
    "singleton_pool",
    "terminate_task",
    "truncate_paths",
]


def _get_scoped_G(G: Any, scope: Any) -> Any:
    """The part of a worker's state that belongs to one algorithm. Users' samplers import this."""
    if scope is None:
        return G
    scoped = vars(G).setdefault("scopes", {}).setdefault(scope, SharedGlobal())
    scoped.worker_id = G.worker_id
    return scoped


def _in_each_worker(runner: Any, *args: Any) -> None:
    singleton_pool.run_each(runner, [args] * singleton_pool.n_parallel)


def _take_task(G: Any, env: Any, policy: Any, scope: Any) -> None:
    task = _get_scoped_G(G, scope)
    task.env, task.policy = env, policy


def _take_copies(G: Any, env: bytes, policy: bytes, scope: Any) -> None:
    # The order matters to a constructor that makes random draws.
    _take_task(G, pickle.loads(env), pickle.loads(policy), scope)


def _end_task(G: Any, scope: Any) -> None:
    task = _get_scoped_G(G, scope)
    for name in ("env", "policy"):
        if getattr(task, name, None) is not None:
            getattr(task, name).terminate()
            setattr(task, name, None)


def _take_parameters(G: Any, policy_params: Any, env_params: Any, scope: Any) -> None:
    task = _get_scoped_G(G, scope)
    task.policy.set_param_values(policy_params)
    if env_params is not None:
        task.env.set_param_values(env_params)


def _one_path(G: Any, max_path_length: float, scope: Any) -> tuple[dict[str, Any], int]:
    task = _get_scoped_G(G, scope)
    path: Any = rollout(task.env, task.policy, max_path_length)
    return path, len(path["rewards"])


def initialize(n_parallel: int) -> None:
    singleton_pool.initialize(n_parallel)


def set_seed(seed: int) -> None:
    """Give worker i the seed `seed + i`."""
    singleton_pool.run_each(lambda G: seeding.set_seed(seed + G.worker_id))


def populate_task(env: Any, policy: Any, scope: Any = None) -> None:
    """A single worker uses the env and the policy themselves. Several get copies."""
    if singleton_pool.n_parallel == 1:
        _in_each_worker(_take_task, env, policy, scope)
    else:
        _in_each_worker(_take_copies, pickling.dumps(env), pickling.dumps(policy), scope)


def terminate_task(scope: Any = None) -> None:
    _in_each_worker(_end_task, scope)


def sample_paths(
    policy_params: Any,
    max_samples: int,
    max_path_length: float = math.inf,
    env_params: Any = None,
    scope: Any = None,
) -> list[dict[str, Any]]:
    """Whole paths with at least `max_samples` steps in all."""
    _in_each_worker(_take_parameters, policy_params, env_params, scope)
    return singleton_pool.run_collect(_one_path, max_samples, (max_path_length, scope))


def truncate_paths(paths: Sequence[dict[str, Any]], max_samples: int) -> list[dict[str, Any]]:
    """The first `max_samples` steps of the paths."""
    kept, room = [], int(max_samples)
    for path in paths:
        if room <= 0:
            break
        length = len(path["rewards"])
        kept.append(path if length <= room else tensor_utils.truncate_tensor_dict(path, room))
        room -= length
    return kept
