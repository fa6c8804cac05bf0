"""Puts the behaviour of 0.2x into Gymnasium 1. Each function undoes one change."""

import contextlib
import dataclasses
import functools
import importlib
import importlib.metadata
import math
import warnings
from typing import Any

import gymnasium
from gymnasium.envs import registration

from ...gym.standin.stock import CLASS_HOMES
from ...hook.patches import Patches

# The classes that stepped otherwise in 0.2x, or on the NumPy 1 of its time.
_CHANGED = """
    BipedalWalker CarRacing CartPoleEnv Continuous_MountainCarEnv FrozenLakeEnv LunarLander
    PendulumEnv
"""
_RETIRED = "CarRacing-v2 CliffWalking-v0 LunarLander-v2 LunarLanderContinuous-v2 Taxi-v3"


def vector_envs(patches: Patches) -> None:
    from . import vectors

    for name in vectors.__all__:
        patches.replace(gymnasium.vector, name, getattr(vectors, name))
    patches.replace(gymnasium, "make_vec", vectors.make_vec)


def forwarding(patches: Patches) -> None:
    def from_inner(wrapper: Any, name: str) -> Any:
        if name.startswith("_") or name == "env":
            raise AttributeError(f"{type(wrapper).__name__} has no attribute {name!r}")
        return getattr(wrapper.env, name)

    def reset(wrapper: Any, **keywords: Any) -> Any:
        return wrapper.env.reset(**{key: x for key, x in keywords.items() if x is not None})

    def reset_and_observe(wrapper: Any, **keywords: Any) -> Any:
        observation, info = reset(wrapper, **keywords)
        return wrapper.observation(observation), info

    def reward_range(env: Any) -> Any:
        return getattr(vars(env).get("env"), "reward_range", (-math.inf, math.inf))

    patches.replace(gymnasium.Wrapper, "__getattr__", from_inner)
    patches.replace(gymnasium.Wrapper, "reset", reset)
    # Today's checker stops envs that ran under the old one, which only warned of them.
    patches.replace(gymnasium.wrappers.PassiveEnvChecker, "reset", reset)
    patches.replace(gymnasium.wrappers.PassiveEnvChecker, "step", gymnasium.Wrapper.step)
    patches.replace(gymnasium.ObservationWrapper, "reset", reset_and_observe)
    default = functools.cached_property(reward_range)
    default.__set_name__(gymnasium.Env, "reward_range")
    patches.replace(gymnasium.Env, "reward_range", default)


def stock_wrappers(patches: Patches) -> None:
    from . import changed_wrappers

    for name in changed_wrappers.__all__:
        patches.replace(gymnasium.wrappers, name, getattr(changed_wrappers, name))


def stock_envs(patches: Patches) -> None:
    load = registration.load_env_creator
    changed = {f"gymnasium.envs.{CLASS_HOMES[name]}:{name}": name for name in _CHANGED.split()}

    def load_old(entry_point: str) -> Any:
        if entry_point not in changed:
            return load(entry_point)
        from . import tasks

        return getattr(tasks, changed[entry_point])

    patches.replace(registration, "load_env_creator", load_old)
    for env_id in _RETIRED.split():
        name = env_id.rpartition("-v")[0]
        successor = gymnasium.spec(f"{name}-v{registration.find_highest_version(None, name)}")
        _register(patches, successor, env_id)
    patches.after_import("ale_py", lambda _: _register_atari_variants(patches))
    with contextlib.suppress(ImportError):
        importlib.import_module("ale_py")
    for plug_in in importlib.metadata.entry_points(group="gymnasium.envs"):
        is_at_root = plug_in.name.startswith("__")
        with contextlib.nullcontext() if is_at_root else registration.namespace(plug_in.name):
            try:
                plug_in.load()()
            except Exception as error:  # One broken package stops no other.
                warnings.warn(f"{plug_in.value} registered no envs: {error!r}", stacklevel=1)


def _register(patches: Patches, model: Any, env_id: str, **settings: Any) -> None:
    if env_id not in gymnasium.registry:
        kwargs = {**model.kwargs, **settings}
        gymnasium.registry[env_id] = dataclasses.replace(model, id=env_id, kwargs=kwargs)
        patches.undo.callback(gymnasium.registry.pop, env_id, None)


def _register_atari_variants(patches: Patches) -> None:
    def games() -> list[Any]:
        return [x for x in gymnasium.registry.values() if str(x.entry_point).startswith("ale_py")]

    for spec in games():
        if spec.name.endswith("NoFrameskip"):
            skip = 3 if spec.kwargs["game"] == "space_invaders" else 4
            _register(
                patches, spec, spec.id.replace("NoFrameskip", "Deterministic"), frameskip=skip
            )
    for spec in games():
        game = spec.name.removesuffix("NoFrameskip").removesuffix("Deterministic")
        if "-ram" not in game:
            _register(patches, spec, spec.id.replace(game, f"{game}-ram", 1), obs_type="ram")
