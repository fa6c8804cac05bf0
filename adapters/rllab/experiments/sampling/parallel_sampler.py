"""Rollouts of one env and policy, in every worker of the pool.

The functions that run in a worker have rllab's private names, since users' samplers import them.
"""

import math
import pickle
from collections.abc import Sequence
from typing import Any

from gymport.common import pickling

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
    """The part of a worker's state that belongs to one algorithm."""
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


def _worker_populate_task(G: Any, env: bytes, policy: bytes, scope: Any = None) -> None:
    # The order matters to a constructor that makes random draws.
    _take_task(G, pickle.loads(env), pickle.loads(policy), scope)


def _worker_terminate_task(G: Any, scope: Any = None) -> None:
    task = _get_scoped_G(G, scope)
    for name in ("env", "policy"):
        if getattr(task, name, None) is not None:
            getattr(task, name).terminate()
            setattr(task, name, None)


def _worker_set_seed(G: Any, seed: int) -> None:
    seeding.set_seed(seed)


def _worker_set_policy_params(G: Any, params: Any, scope: Any = None) -> None:
    _get_scoped_G(G, scope).policy.set_param_values(params)


def _worker_set_env_params(G: Any, params: Any, scope: Any = None) -> None:
    _get_scoped_G(G, scope).env.set_param_values(params)


def _worker_collect_one_path(
    G: Any, max_path_length: float, scope: Any = None
) -> tuple[dict[str, Any], int]:
    task = _get_scoped_G(G, scope)
    path: Any = rollout(task.env, task.policy, max_path_length)
    return path, len(path["rewards"])


def initialize(n_parallel: int) -> None:
    singleton_pool.initialize(n_parallel)


def set_seed(seed: int) -> None:
    """Give worker i the seed `seed + i`."""
    singleton_pool.run_each(lambda G: _worker_set_seed(G, seed + G.worker_id))


def populate_task(env: Any, policy: Any, scope: Any = None) -> None:
    """A single worker uses the env and the policy themselves. Several get copies."""
    if singleton_pool.n_parallel == 1:
        _in_each_worker(_take_task, env, policy, scope)
    else:
        _in_each_worker(_worker_populate_task, pickling.dumps(env), pickling.dumps(policy), scope)


def terminate_task(scope: Any = None) -> None:
    _in_each_worker(_worker_terminate_task, scope)


def sample_paths(
    policy_params: Any,
    max_samples: int,
    max_path_length: float = math.inf,
    env_params: Any = None,
    scope: Any = None,
) -> list[dict[str, Any]]:
    """Whole paths with at least `max_samples` steps in all."""
    _in_each_worker(_worker_set_policy_params, policy_params, scope)
    if env_params is not None:
        _in_each_worker(_worker_set_env_params, env_params, scope)
    return singleton_pool.run_collect(
        _worker_collect_one_path, max_samples, (max_path_length, scope)
    )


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
