"""Makes the env that an id, a piece of code or an rllab snapshot stands for.

The retro pipeline builds on this. Commands go through `targets.py`, which adds retro games.
"""

import contextlib
import functools
import inspect
import re
import warnings
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import gymnasium
from gymnasium.envs.registration import load_env_creator

from gymport.common.errors import UsageError, unknown_name
from gymport.envs.registry import LISTINGS

from .hook.loans import Loan
from .named_code import import_module, load_maker, naming_missing_packages
from .naming import Target

Factory = Callable[..., Any]


def build(
    factory: Callable[..., Any], settings: Mapping[str, Any], render_mode: str | None = None
) -> Any:
    """Call a user's class or function, naming a setting that it does not take.

    It is given the render mode only if it takes one.
    """
    if not callable(factory):
        raise UsageError(f"{factory!r} is not a class or function that makes an env.")
    signature = inspect.signature(factory)
    if render_mode is not None and _takes_render_mode(factory):
        settings = {**settings, "render_mode": render_mode}
    try:
        signature.bind(**settings)
    except TypeError as error:
        for name in settings:
            if name not in signature.parameters and not _takes_any(signature):
                raise unknown_name("setting", name, signature.parameters) from error
        raise UsageError(f"Cannot make the env: {error}. Give it as --env KEY=VALUE.") from error
    return factory(**settings)


def _takes_any(signature: inspect.Signature) -> bool:
    return any(one.kind is one.VAR_KEYWORD for one in signature.parameters.values())


def _takes_render_mode(factory: Callable[..., Any]) -> bool:
    """A subclass often hands its `**kwargs` on to a base class that names the parameter."""
    for layer in factory.__mro__ if inspect.isclass(factory) else [factory]:
        signature = inspect.signature(layer.__init__ if inspect.isclass(layer) else layer)
        if "render_mode" in signature.parameters:
            return True
        if not _takes_any(signature):
            break
    return False


@contextlib.contextmanager
def explaining_settings(id: str, settings: Mapping[str, Any]) -> Iterator[None]:
    """While the env with this id is made, turn a setting that it refuses into one line."""
    from .gym.ids import find_id, import_prefix

    try:
        with naming_missing_packages(id), warnings.catch_warnings():
            # A command refuses such a mode itself, and a core env's versions are different tasks.
            warnings.filterwarnings("ignore", ".*not in the possible render_modes")
            if id in LISTINGS:
                warnings.filterwarnings("ignore", ".*is out of date")
            yield
    except TypeError as error:
        refused = re.search(r"unexpected keyword argument '(\w+)'", str(error))
        if refused is None or refused[1] not in ["render_mode", *settings]:
            raise
        if refused[1] == "render_mode":
            raise _undrawable(id) from error
        spec = gymnasium.registry.get(find_id(import_prefix(id)) or "")
        creator = getattr(spec, "entry_point", None)
        creator = load_env_creator(creator) if isinstance(creator, str) else creator
        known = inspect.signature(creator).parameters if creator else {}
        raise unknown_name("setting", refused[1], known) from error


def _undrawable(target: str) -> UsageError:
    return UsageError(f"{target} takes no render_mode, so it cannot be drawn.")


def find_factory(target: Target) -> Factory | None:
    """The class or function that makes the named env in its own API, or None for an id."""
    if target.is_code:
        return load_maker(target)
    if target.snapshot_file:
        return functools.partial(_load_snapshots_env, target)
    if target.path is None and target.source:  # `module:Id-v0`, whose module registers the id.
        with naming_missing_packages(target), Loan(is_for_env=True).opened() as loan:
            import_module(target, loan)
    # A run may be kept in a folder that is called after its env.
    if target.path is None or target.path.is_dir():
        return None
    raise UsageError(
        f"{target} holds no env. Give an env's id, file.py:Class, module:Class or an rllab "
        "snapshot. A policy goes after --policy."
    )


def _load_snapshots_env(target: Target, /) -> Any:
    from .rllab.experiments.snapshots.replay import load_env

    with Loan(is_for_env=True).opened() as loan:
        return load_env(target.snapshot, loan)


def make_env_or_game(
    name: str, settings: Mapping[str, Any] | None = None, render_mode: str | None = None
) -> Any:
    """The named env as a Gymnasium env. A game for several players stays a PettingZoo game.

    What its code needs stays switched on, so the caller is `holding` loans while it uses the env.
    """
    from .gym import make_gymnasium

    target, settings = Target.of(name), dict(settings or {})
    asked_mode = settings.pop("render_mode", None)
    render_mode = render_mode or asked_mode
    factory = find_factory(target)
    if factory is None:
        with explaining_settings(target, settings):
            return make_gymnasium(str(target), render_mode, **settings)
    parameters = inspect.signature(factory).parameters if callable(factory) else {}
    limit = None if "max_episode_steps" in parameters else settings.pop("max_episode_steps", None)
    if limit is None and target.snapshot_file:
        from .rllab.experiments.snapshots.replay import path_length

        limit = path_length(target.snapshot)
    with naming_missing_packages(target):
        env = build(factory, settings, render_mode)
    return _converted(env, target, render_mode, limit)


def _converted(env: Any, target: str, render_mode: str | None, limit: int | None) -> Any:
    from .convert import detect_api, to_gymnasium

    api = "pettingzoo" if hasattr(env, "possible_agents") else detect_api(env)
    took_no_mode = getattr(env, "render_mode", None) != render_mode
    if render_mode and api in ("gymnasium", "pettingzoo") and took_no_mode:
        raise _undrawable(target)
    if api != "pettingzoo":
        return to_gymnasium(env, render_mode, limit)
    if limit is not None:
        raise UsageError("A game for several players takes no max_episode_steps. Leave it out.")
    return env
