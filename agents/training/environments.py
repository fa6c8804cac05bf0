"""The batches of envs that a run trains and validates in."""

from collections.abc import Mapping
from typing import Any

import gymnasium

from gymport.adapters.targets import make_target
from gymport.common.errors import UsageError
from gymport.envs.registry import HAS_NATIVE_VECTORS, LISTINGS

from ..evaluation import step_limit
from ..ppo.batches import EnvBatch, NativeBatch, SerialBatch
from ..run_folder.defaults import judged_env_settings
from ..run_folder.plan import Plan


def training_batch(plan: Plan, settings: Mapping[str, Any]) -> EnvBatch:
    return _batch(plan, settings, plan.ppo.num_trajectories)


def validation_batch(plan: Plan) -> tuple[EnvBatch | None, int]:
    """One env for each validation episode, and the most steps that such an episode is given."""
    settings = judged_env_settings(plan.core_id, plan.env)
    # A single env also checks the settings, in the words of every other command.
    with make_target(plan.named, settings) as env:
        limit = step_limit(env)
        numbers = getattr(env.unwrapped, "episode_numbers", None) if plan.core_id else None
    count = plan.ppo.num_episodes_validate
    if count == 0:
        return None, limit
    if settings.get("data_dir") is None or numbers is None:
        return _batch(plan, settings, count), limit
    # Left alone, every env would start at the same recorded episode.
    return _batch(plan, settings, len(numbers[:count]), list(numbers[:count])), limit


def _batch(
    plan: Plan, settings: Mapping[str, Any], count: int, episodes: list[int] | None = None
) -> EnvBatch:
    if HAS_NATIVE_VECTORS and plan.core_id and LISTINGS[plan.core_id].vectorized:
        make_target(plan.named, settings).close()
        env = gymnasium.make_vec(plan.target, count, autoreset_mode="Disabled", **settings)
        return NativeBatch(env, None if episodes is None else {"episode": episodes})
    envs = [make_target(plan.named, settings) for _ in range(count)]
    if count > 1 and envs[0].unwrapped is envs[1].unwrapped:
        raise UsageError(f"{plan.target} must make a new env each time it is called.")
    return SerialBatch(envs, None if episodes is None else [{"episode": one} for one in episodes])
