"""Tries lines that use libraries, in a process that is set up as `gymport run` would set it up.

Only so can one know what an installed package has under an old stack. Nothing of the project's is
on the search path there.
"""

import json
import linecache
import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from gymport.common.errors import MissingDependency, UsageError
from gymport.common.placeholders import Placeholder
from gymport.common.processes import end_with_parent, lifeline
from gymport.common.scratch import HEADLESS, running, scratch_folder, tail

from ..hook import activation, preparation, settings
from ..hook.compiling import compile_source
from ..hook.old_module import NotProvided
from ..hook.reading.program import Program
from ..hook.real_modules import owner_of
from ..hook.stack import Stack

SECONDS = 300


@dataclass(frozen=True)
class Failure:
    reason: str
    #: The class of the error.
    kind: str
    #: The top-level module that was not found, if that was the cause.
    module: str = ""


def probe(lines: Sequence[str], program: Program, stack: Stack, rllab: str) -> dict[str, Failure]:
    """Those of the lines that fail. One that binds `value` also fails if that is a placeholder."""
    with scratch_folder() as scratch:
        task, answers, output = (scratch / x for x in ("task.json", "answers.json", "output.txt"))
        given = [program.target, list(program.search_path), stack.to_json(), rllab, list(lines)]
        task.write_text(json.dumps(given))
        answers.touch()
        command = [sys.executable, "-m", __name__, lifeline(), str(task), str(answers)]
        with (
            running(command, scratch, os.environ | HEADLESS, output) as process,
            suppress(subprocess.TimeoutExpired),
        ):
            process.wait(SECONDS)
        found = list(map(json.loads, answers.read_text().splitlines()))
        if len(found) < len(lines):
            last_words = tail(output).strip().rpartition("\n")[2][-300:]
            found.append([f"It hangs, or ends Python. {last_words}".strip(), "SystemExit"])
    return {line: Failure(*one) for line, one in zip(lines, found, strict=False) if one}


def _try(line: str, file: str) -> list[str] | None:
    linecache.cache[file] = len(line), None, line.splitlines(keepends=True), file
    names: dict[str, object] = {"__name__": "probe", "__file__": file}
    try:
        exec(compile_source(line.encode(), file), names)
        if _is_placeholder(value := names.get("value")):
            value()  # type: ignore[operator]
    except (Exception, SystemExit) as error:
        is_of_an_object = type(error) is AttributeError and not isinstance(error.obj, ModuleType)
        if "value" in line and is_of_an_object:
            return None  # The program may have given it that attribute by then.
        is_ours = isinstance(error, UsageError | MissingDependency | NotProvided)
        lost = next((x.name for x in (error.__cause__, error) if isinstance(x, ImportError)), None)
        kind = type(error).__name__
        reason = " ".join(str(error).split())[:400]
        return [reason if is_ours else f"{kind}: {reason}", kind, lost or ""]
    return None


def _is_placeholder(value: object) -> bool:
    kind = type(value)
    return kind is Placeholder or (issubclass(kind, ModuleType) and "__refusal__" in vars(value))


def _main(line_to_parent: str, task: str, answers: str) -> None:
    end_with_parent(line_to_parent)
    script, folders, stack, rllab, lines = json.loads(Path(task).read_text())
    settings.decide(rllab=rllab, local=True)
    activation.activate()
    program = Program(script, folders)
    with suppress(UsageError, MissingDependency):  # It is about this one launcher of several.
        preparation.prepare(program, Stack.from_json(stack))
    own = program.project.root, Path(rllab)
    is_own = {x: owner_of(x) == "user" and any(map(Path(x).is_relative_to, own)) for x in sys.path}
    sys.path[:] = [x for x in sys.path if not is_own[x]]
    with open(answers, "w", encoding="utf-8") as file:
        for number, line in enumerate(lines):
            failure = _try(line, str(Path(task).with_name(f"line_{number}.py")))
            print(json.dumps(failure), file=file, flush=True)
    os._exit(0)  # A library may have started threads that Python would wait for.


if __name__ == "__main__":
    _main(*sys.argv[1:])
