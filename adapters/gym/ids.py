"""Finds the Gymnasium env that serves an id, also one that Gymnasium has retired."""

import importlib
import importlib.util
import operator
from collections.abc import Iterable
from typing import Any

import gymnasium
from gymnasium.envs.registration import parse_env_id

from gymport.common.errors import UsageError, unknown_name

from ..hook.real_modules import is_installed
from .old_ids import NO_MODEL, OLD_IDS, OldId

# Retired ids whose successor steps exactly as they did, given these arguments.
UNCHANGED: dict[str, dict[str, Any]] = {
    "Blackjack-v0": {"sab": False},
    "CliffWalking-v0": {},
    "FrozenLake-v0": {},
    "FrozenLake8x8-v0": {},
    "Taxi-v3": {},
}
# Scripts stop training at these, and the successors have lower ones.
THRESHOLDS = {"FrozenLake-v0": 0.78, "FrozenLake8x8-v0": 0.99}
_MOVED_OUT = (
    "GuessingGame",
    "HotterColder",
    "KellyCoinflip",
    "KellyCoinflipGeneralized",
    "NChain",
    "Roulette",
)
# gym's own envs took these over from packages that register them only when imported.
_PLUG_INS = ("ale_py", "gymnasium_robotics")


def old_id(env_id: str) -> OldId | None:
    """The id with its old class, unless it has none or the user has registered it anew."""
    spec = gymnasium.registry.get(env_id)
    if spec is not None:
        home = str(getattr(spec.entry_point, "__module__", spec.entry_point))
        if not home.startswith(("gymnasium", "ale_py", "shimmy")):
            return None
        if ".box2d" in home:  # Gymnasium 0.2x has these ids itself.
            return None
    return OLD_IDS.get(env_id)


def resolve_id(env_id: str) -> str:
    """The id under which Gymnasium has this env, or its successor, whose rules may differ."""
    env_id = import_prefix(env_id)
    served_by = find_id(env_id)
    if served_by is None:
        raise unknown_id(env_id, {**gymnasium.registry, **OLD_IDS})
    return served_by


def same_task_id(env_id: str) -> str:
    """The id under which Gymnasium has this very task."""
    served_by = resolve_id(env_id)
    refuse_other_rules(import_prefix(env_id), served_by)
    return served_by


def unknown_id(env_id: str, known: Iterable[str]) -> UsageError:
    name = env_id.rpartition("-v")[0]
    if name in ("Striker", "Thrower"):
        return UsageError(NO_MODEL)
    if name not in _MOVED_OUT:
        return unknown_name("env id", env_id, known)
    return UsageError(
        f"{env_id} has moved out of gym. Install gym-legacy-toytext with pip's --no-deps, "
        f"and make gym_toytext:{env_id}."
    )


def import_prefix(env_id: str) -> str:
    """The id without a `module:` before it, once that module is imported."""
    module, _, bare_id = env_id.rpartition(":")
    if module:
        try:
            importlib.import_module(module)
        except ModuleNotFoundError as error:
            raise UsageError(f"Cannot import {module} for the env {env_id}: {error}.") from error
    return bare_id


def find_id(env_id: str) -> str | None:
    importlib.import_module("gymport.envs")
    found = _lookup(env_id)
    for plug_in in _PLUG_INS:
        if found is None and importlib.util.find_spec(plug_in):
            importlib.import_module(plug_in)
            found = _lookup(env_id)
    return found


def refuse_other_rules(env_id: str, served_by: str) -> None:
    """A successor never runs in place of a retired id, unless it steps exactly as that did."""
    if served_by != env_id and parse_env_id(env_id)[2] is not None and env_id not in UNCHANGED:
        raise UsageError(
            f"{env_id} is retired, and gymport does not have its task. Its successor {served_by} "
            "has other rules or observations. Name that id if you want it."
        )


def spec_field(spec: Any, name: str) -> Any:
    """`entry_point` and `kwargs` were private in early releases."""
    return getattr(spec, name, getattr(spec, f"_{name}", None))


def load_entry_point(entry_point: Any) -> Any:
    if not isinstance(entry_point, str):
        return entry_point
    # pkgutil.resolve_name refuses a folder such as gym-maze, which Python can import.
    module, _, name = entry_point.partition(":")
    return operator.attrgetter(name)(importlib.import_module(module))


def _lookup(env_id: str) -> str | None:
    if env_id in gymnasium.registry and _can_run(gymnasium.registry[env_id]):
        return env_id
    try:
        namespace, name, version = parse_env_id(env_id)
    except gymnasium.error.Error:
        return None
    versions = {
        spec.version or 0: spec
        for spec in gymnasium.registry.values()
        if (spec.namespace, spec.name) == (namespace, name) and _can_run(spec)
    }
    if version is None:
        return versions[max(versions)].id if versions else None
    # Only Gymnasium's own envs retire: elsewhere another version is another task.
    later = [v for v, spec in versions.items() if v > version and _is_farama(spec)]
    return versions[min(later)].id if later else None


def _is_farama(spec: Any) -> bool:
    return str(spec.entry_point).startswith("gymnasium")


def _can_run(spec: Any) -> bool:
    """MuJoCo ids before v4 stay registered, but need the real mujoco-py or only raise an error."""
    if getattr(spec.entry_point, "__module__", None) == "gymnasium.envs":
        return False
    early_mujoco = _is_farama(spec) and ".envs.mujoco" in spec.entry_point and spec.version < 4
    return not early_mujoco or is_installed("mujoco_py")
