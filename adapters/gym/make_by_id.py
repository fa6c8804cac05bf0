"""Makes envs by id across the registries of Gymnasium, gym and the stand-in."""

import copy
import dataclasses
import importlib
import sys
from typing import Any

import gymnasium

from gymport.common.errors import require

from ..hook import stack
from ..hook.old_module import provider_of
from ..hook.real_modules import is_library
from . import entry_points
from .ids import UNCHANGED, find_id, import_prefix, old_id, same_task_id, spec_field
from .incoming import gymnasium_spec
from .outgoing import ToGym21, as_gym
from .release import since


def make_gymnasium(env_id: str, render_mode: str | None = None, **kwargs: Any) -> gymnasium.Env:
    """A Gymnasium env for any id: Gymnasium's, a retired one, or one that old code registered."""
    env_id = import_prefix(env_id)
    if render_mode is not None:
        kwargs["render_mode"] = render_mode
    old_spec = _registered_by_old_code(env_id) or old_id(env_id)
    if old_spec is not None:
        return gymnasium.make(gymnasium_spec(old_spec, old_spec.max_episode_steps), **kwargs)
    return gymnasium.make(same_task_id(env_id), **{**UNCHANGED.get(env_id, {}), **kwargs})


def make_in_the_stacks_gym(env_id: str) -> gymnasium.Env:
    """As `make_gymnasium`, but under old imports gym's own tasks are those of the program's gym."""
    is_gyms_own = _registered_by_old_code(env_id) is None and old_id(env_id) is None
    if stack.current().release("gym") and is_gyms_own:
        from .standin import builtin, registration

        spec = registration.registry.get(env_id)
        if spec is not None and str(spec.entry_point).startswith("gym.envs."):
            same_task_id(env_id)
            spec = copy.copy(spec)
            spec.entry_point = f"{builtin.__name__}:{spec.entry_point.partition(':')[2]}"
            return gymnasium.make(gymnasium_spec(spec, spec.max_episode_steps))
    return make_gymnasium(env_id)


def register_in_gym(*env_ids: str) -> list[str]:
    """Let `gym.make` make gymport's envs, or the Gymnasium envs named. Returns the ids added.

    They speak the installed gym's API. An id that gym already has is left alone.
    """
    minor = int(require("gym", "gym").__version__.split(".")[1])
    api = "0.26" if minor >= 26 else "0.21"
    registration = importlib.import_module("gym.envs.registration")
    importlib.import_module("gymport.envs")
    ours = [spec.id for spec in gymnasium.registry.values() if _is_gymports(str(spec.entry_point))]
    known = entry_points.registered_specs()
    added = [env_id for env_id in env_ids or ours if env_id not in known]
    for env_id in added:
        spec = _spec_of(env_id)
        registration.register(
            env_id,
            entry_point=f"{__name__}:make_for_gym",
            kwargs={"gymnasium_id": spec.id, "gym_api": api, **UNCHANGED.get(env_id, {})},
            max_episode_steps=spec.max_episode_steps,
            reward_threshold=spec.reward_threshold,
            nondeterministic=spec.nondeterministic,
        )
    return added


def make_for_gym(gymnasium_id: str, gym_api: str, **kwargs: Any) -> Any:
    """The entry point, for gym, of an env in Gymnasium's registry. gym adds the limit."""
    spec = _spec_of(gymnasium_id)
    env = as_gym(
        gymnasium.make(dataclasses.replace(spec, max_episode_steps=None), **kwargs), gym_api
    )
    env.spec.max_episode_steps = spec.max_episode_steps  # gym 0.9 takes the limit from here.
    if isinstance(env, ToGym21):
        env._made_by_gym = True
    return env


def make_served(gymnasium_id: str, **kwargs: Any) -> Any:
    """The stand-in's entry point for an id of Gymnasium's, where gym had no class of its own."""
    return make_for_gym(gymnasium_id, "0.26" if since("0.26") else "0.21", **kwargs)


def _spec_of(env_id: str) -> Any:
    if old := old_id(env_id):
        return gymnasium_spec(old, old.max_episode_steps)
    return gymnasium.spec(same_task_id(env_id))


def _registered_by_old_code(env_id: str) -> Any:
    spec = entry_points.registered_specs().get(env_id)
    if spec is None:
        return None
    entry_point = str(spec_field(spec, "entry_point"))
    if entry_point.startswith(f"{__package__}."):
        return None
    if entry_point.startswith("gym.envs.") and old_id(env_id):
        return spec if _gym_is_a_fork() else None
    if entry_point.startswith("gym.envs.") and _is_gymnasiums(env_id):
        return None  # One of gym's own, which must mean the same whether or not gym is loaded.
    return spec


def _gym_is_a_fork() -> bool:
    """Whether the loaded gym is a project's own copy, whose edits have to count."""
    gym = sys.modules.get("gym")
    return gym is not None and provider_of(gym) is None and not is_library(str(gym.__file__))


def _is_gymports(entry_point: str) -> bool:
    return entry_point.startswith("gymport.") and not entry_point.startswith(entry_points.HOME)


def _is_gymnasiums(env_id: str) -> bool:
    served_by = find_id(env_id)
    return served_by is not None and str(gymnasium.spec(served_by).entry_point).startswith(
        "gymnasium"
    )
