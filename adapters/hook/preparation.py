"""From a program to its stack, before the program starts."""

import importlib
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from . import activation, project_packages, settings
from .reading.deciding import stack_of, summary
from .reading.program import Program
from .real_modules import owner_of
from .registry import all_providers
from .stack import Stack

#: With a stack as JSON, it takes the place of the reading in the next run.
STACK_VARIABLE = "GYMPORT_STACK"


def prepare(program: Program, stack: Stack | None = None) -> None:
    """Read a program, give it its stack or else this one, and say which that is."""
    activation.activate()
    project_packages.put_on_path(program.place, activation.patches())
    if STACK_VARIABLE in os.environ:
        stack = stack or Stack.from_json(json.loads(os.environ.pop(STACK_VARIABLE)))
    settings.decide(script_folder=str(program.folder), tf_spellings=False, retro_api=None)
    for provider in all_providers():
        provider.add_folders(program)
    settings.decide(uses_rllab=program.uses("rllab", "sandbox", "gym_env", "env_utils"))
    stack = stack or stack_of(program, settings.current.pins)
    for problem in program.project.problems:
        settings.decide(problem)
    settings.decide(summary(stack), is_read=True)
    activation.use_stack(stack)
    for provider in all_providers():
        provider.prepare(program)
    importlib.invalidate_caches()


def prepare_for_file(file: Path, stack: Stack | None = None, only_used: bool = True) -> None:
    """For a file that is not the whole program, such as one with an env. It says nothing.

    With `only_used`, the libraries that the file does not use stay as they are for the caller.
    """
    program = Program(str(file), [str(file.resolve().parent), *sys.path])
    activation.activate()
    project_packages.put_on_path(program.place, activation.patches())
    activation.use_stack(stack or stack_of(program, settings.current.pins, only_used))


@contextmanager
def activated_for(file: Path, stack: Stack | None = None) -> Iterator[None]:
    """The old imports for one file's project, which then go as if they had never been there.

    What was made meanwhile keeps working. Inside a run, the run's own stack stays.
    """
    was_active, earlier = activation.is_active(), settings.current
    search_path, modules = list(sys.path), set(sys.modules)
    try:
        if not earlier.is_read:
            prepare_for_file(file, stack)
        yield
    finally:
        if not was_active:
            activation.restore_imports()
            settings.go_back_to(earlier)
        elif not earlier.is_read:
            activation.use_stack(earlier.stack)
        added = [Path(x).resolve() for x in sys.path if x not in search_path]
        sys.path[:] = search_path
        if not was_active:
            _forget(set(sys.modules) - modules, added)


def _forget(names: set[str], folders: list[Path]) -> None:
    """Another project may have modules of the same names."""
    places = {name: _places_of(sys.modules[name]) for name in names}
    for name in names:
        own = [Path(x) for x in places[name] if owner_of(x) == "user"]
        if any(place.is_relative_to(folder) for place in own for folder in folders):
            del sys.modules[name]


def _places_of(module: object) -> list[str]:
    names = getattr(module, "__dict__", {})
    if isinstance(names.get("__file__"), str):
        return [names["__file__"]]
    return list(getattr(names.get("__spec__"), "submodule_search_locations", None) or ())
