"""Finds the env or policy that a command line names: an id, `file.py:Name` or `module:Name`."""

import importlib
import inspect
import re
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

import gymnasium
from gymnasium.envs.registration import load_env_creator

from gymport.envs.errors import UsageError, unknown_name


def names_code(target: str) -> bool:
    """Whether this is `file.py:Name` or `module:Name`. Gymnasium's `module:Id-v0` is an id."""
    source, _, name = target.rpartition(":")
    return target.endswith(".py") or (bool(source) and name.isidentifier())


def load_object(target: str) -> Any:
    """Import `file.py:Name` or `module:Name`, with the old module names available to it."""
    from .imports import legacy_imports

    if target.endswith(".py"):
        raise UsageError(f"Say what to take from the file, as in {target}:MyEnv.")
    source, _, name = target.rpartition(":")
    legacy_imports()
    module = _import_file(Path(source)) if source.endswith(".py") else _import_module(source)
    if not hasattr(module, name):
        own = [
            key
            for key, value in vars(module).items()
            if getattr(value, "__module__", None) == module.__name__
        ]
        raise unknown_name(f"name in {source}:", name, own)
    return getattr(module, name)


def _import_module(name: str) -> ModuleType:
    _search_first(Path.cwd())
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise
        raise UsageError(f"There is no module {name}. Install it, or give its .py file.") from error


def _import_file(path: Path) -> ModuleType:
    """Import a file under its real name, so that relative imports and pickling work."""
    if not path.is_file():
        raise UsageError(f"There is no file {path}.")
    root = path.resolve().parent
    while (root / "__init__.py").is_file():
        root = root.parent
    _search_first(root)
    parts = path.resolve().relative_to(root).with_suffix("").parts
    name = ".".join(part for part in parts if part != "__init__")
    module = importlib.import_module(name)
    if not path.samefile(getattr(module, "__file__", None) or root):
        raise UsageError(f"Another module is already called {name}. Rename {path}.")
    return module


def _search_first(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    importlib.invalidate_caches()


def build(factory: Callable[..., Any], settings: Mapping[str, Any]) -> Any:
    """Call a user's class or function, naming a setting that it does not take."""
    if not callable(factory):
        raise UsageError(f"{factory!r} is not a class or function that makes an env.")
    signature = inspect.signature(factory)
    try:
        signature.bind(**settings)
    except TypeError as error:
        takes_any = any(one.kind is one.VAR_KEYWORD for one in signature.parameters.values())
        for name in settings:
            if name not in signature.parameters and not takes_any:
                raise unknown_name("setting", name, signature.parameters) from error
        raise UsageError(f"Cannot make the env: {error}. Give it as --env KEY=VALUE.") from error
    return factory(**settings)


def _make_id(id: str, settings: Mapping[str, Any], render_mode: str | None) -> gymnasium.Env:
    from .gym import make_gymnasium
    from .gym.ids import find_id, import_prefix

    try:
        return make_gymnasium(id, render_mode, **settings)
    except TypeError as error:
        refused = re.search(r"unexpected keyword argument '(\w+)'", str(error))
        if refused is None or refused[1] not in ["render_mode", *settings]:
            raise
        if refused[1] == "render_mode":
            raise UsageError(f"{id} takes no render_mode, so it cannot be drawn.") from error
        spec = gymnasium.registry.get(find_id(import_prefix(id)) or "")
        creator = getattr(spec, "entry_point", None)
        creator = load_env_creator(creator) if isinstance(creator, str) else creator
        known = inspect.signature(creator).parameters if creator else {}
        raise unknown_name("setting", refused[1], known) from error


def make_target(
    target: str, settings: Mapping[str, Any] | None = None, render_mode: str | None = None
) -> gymnasium.Env:
    """The named env, of any supported API, as a Gymnasium env."""
    from .convert import to_gymnasium

    settings = dict(settings or {})
    asked_mode = settings.pop("render_mode", None)
    render_mode = render_mode or asked_mode
    if not names_code(target):
        return _make_id(target, settings, render_mode)
    factory = load_object(target)
    parameters = inspect.signature(factory).parameters if callable(factory) else {}
    if render_mode is not None and "render_mode" in parameters:
        settings["render_mode"] = render_mode
    limit = None if "max_episode_steps" in parameters else settings.pop("max_episode_steps", None)
    return to_gymnasium(build(factory, settings), render_mode, limit)
