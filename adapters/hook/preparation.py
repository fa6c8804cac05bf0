"""From a program to its stack, before the program starts."""

import importlib
import json
import os
import sys
from pathlib import Path

from gymport.common.notices import notice

from . import activation, project_packages, settings
from .loans import Hold, Loan
from .old_code import named_files
from .reading.clues.walk import clues_of
from .reading.deciding import stack_of, stack_of_pins, summary
from .reading.program import Program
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


def prepare_for_file(file: Path, only_used: bool = True) -> None:
    """For a file that is not the whole program, such as a test. It says nothing.

    With `only_used`, the libraries that the file does not use stay as they are for the caller.
    """
    program = Program(str(file), [str(file.resolve().parent), *sys.path])
    activation.activate()
    project_packages.put_on_path(program.place, activation.patches())
    activation.use_stack(stack_of(program, settings.current.pins, only_used))


def prepare_for_installed(loan: Loan) -> None:
    """An installed module is not read. It takes the stack that is in use, or the usual one."""
    if loan.switch_on(Path.cwd()) and not settings.current.stack.parts:
        activation.use_stack(stack_of_pins(settings.current.pins))


def prepare_for_named(file: Path, loan: Loan) -> None:
    """Borrow the stack of a file that holds an env or a policy. Many such are written today."""
    if not loan.switch_on(file):
        return
    file, pins = file.resolve(), settings.current.pins
    known = Hold.debt.readings if Hold.debt else {}  # A run makes its env many times.
    if is_new := file not in known:
        program = Program(str(file), [str(file.parent), *sys.path])
        for provider in all_providers():
            provider.add_folders(program)
        stack = stack_of(program, pins, only_used=True, needs_sign=True)
        # A module that is imported later must not get the stack of other code.
        for path in (os.path.realpath(source.path) for source in program.sources):
            named_files[path] = named_files.get(path, False) or stack.is_old
        activation.patches().undo.callback(named_files.clear)
        # Today's code may still have an old spelling, which only the hook knows.
        clues = (clue for found in clues_of(program).values() for clue in found)
        known[file] = stack, any(clue.releases.startswith("<") for clue in clues)
    stack, spells_old = known[file]
    loan.switch_on(is_old=spells_old)
    loan.follow(stack if stack.is_old else stack_of_pins(pins), file.name)
    if is_new and stack.is_old:
        for problem in program.project.problems:
            notice(problem)
        if line := summary(settings.current.stack):
            notice(f"{file.name} is {line}")
        for provider in all_providers():
            provider.prepare(program)
