"""Imports `file.py:Name` or `module:Name`, as the releases of its time would have run it."""

import contextlib
import importlib
import inspect
import sys
from collections.abc import Iterator
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from gymport.common.errors import MissingDependency, UsageError, unknown_name
from gymport.common.trust import Untrusted, came_with, is_trusted

from .hook.loans import Loan
from .hook.preparation import prepare_for_installed, prepare_for_named
from .hook.real_modules import owner_of, real_spec
from .hook.rllab_choice import look_near
from .naming import Target

_GAME_MAKERS = ("env", "parallel_env", "raw_env")


@contextlib.contextmanager
def naming_missing_packages(target: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingDependency(f"{target} needs a package: {error}", name=error.name) from error


def load_maker(name: str) -> Any:
    """The class or function that makes an env or a game. Call it while `holding` loans."""
    with Loan(is_for_env=True).opened() as loan:
        return load_object(Target.of(name), loan)


def load_object(target: Target, loan: Loan) -> Any:
    if target.endswith(".py"):
        raise UsageError(f"Say what to take from the file, as in {target}:MyEnv.")
    with naming_missing_packages(target):
        module = (_import_file if target.source.endswith(".py") else import_module)(target, loan)
    if not hasattr(module, target.member):
        own = [
            key
            for key, value in vars(module).items()
            if getattr(value, "__module__", None) == module.__name__
        ]
        raise unknown_name(f"name in {target.source}:", target.member, own)
    found = getattr(module, target.member)
    _check_object(target, module, found)
    return found


def import_module(target: Target, loan: Loan) -> ModuleType:
    """The module before the colon."""
    name = target.source
    loan.search_first(Path.cwd())
    if file := _file_of(name):
        _check_place(target, file, is_file_name=False)
    if file and owner_of(file) == "user":
        prepare_for_named(file, loan)
    else:
        prepare_for_installed(loan)
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise
        raise UsageError(f"There is no module {name}. Install it, or give its .py file.") from error


def _file_of(module: str) -> Path | None:
    """Where a module lies, found without running the packages above it."""
    root, *parts = module.split(".")
    spec = real_spec(root) if root.isidentifier() else None
    for part in parts:
        folders = spec and spec.submodule_search_locations
        spec = PathFinder.find_spec(part, list(folders)) if folders else None
    return Path(spec.origin) if spec and spec.origin and spec.has_location else None


def _import_file(target: Target, loan: Loan) -> ModuleType:
    """Import a file under its real name, so that relative imports and pickling work."""
    path = Target(target.source).path
    if path is None or not path.is_file():
        raise UsageError(f"There is no file {target.source}.")
    _check_place(target, path, is_file_name=True)
    look_near(path)
    root = path.resolve().parent
    while (root / "__init__.py").is_file():
        root = root.parent
    parts = path.resolve().relative_to(root).with_suffix("").parts
    if any("." in part for part in parts):
        raise UsageError(f"Python cannot import {path}, whose name has a second dot. Rename it.")
    name = ".".join(part for part in parts if part != "__init__")
    loan.search_first(root)
    prepare_for_named(path, loan)
    module = importlib.import_module(name)
    if not path.samefile(getattr(module, "__file__", None) or root):
        raise UsageError(f"Another module is already called {name}. Rename {path}.")
    return module


def _check_place(target: Target, file: Path, is_file_name: bool) -> None:
    """A stored file may name the user's code, but none that can have come along with it."""
    if target.named_by is None or is_trusted():
        return
    is_near = file.resolve().is_relative_to(Path.cwd().resolve())
    is_known = is_near or target.is_spelt_out or not is_file_name
    if not is_known or owner_of(file) == "python" or came_with(file, target.named_by):
        raise Untrusted(target.named_by, target)


def _check_object(target: Target, module: ModuleType, found: Any) -> None:
    """It is called with the file's settings, so of a library it must be an env or a game."""
    if target.named_by is None or is_trusted():
        return
    is_code = inspect.isclass(found) or inspect.isroutine(found)
    home = sys.modules.get(found.__module__) if is_code else module
    is_own = owner_of(getattr(home, "__file__", None) or "<frozen >") == "user"
    is_env = inspect.isclass(found) and hasattr(found, "step") and hasattr(found, "reset")
    if not (is_own or is_env or target.member in _GAME_MAKERS):
        raise Untrusted(target.named_by, target)
