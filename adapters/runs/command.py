"""One `gymport run`: a program by itself, or once for each of several seeds."""

import json
import os
import sys
from dataclasses import dataclass, field
from pathlib import Path

from gymport.common.errors import UsageError
from gymport.common.jobs import Origin
from gymport.common.notices import remark

from ..hook import scripts, settings
from ..hook.preparation import STACK_VARIABLE
from ..hook.reading.program import Program
from . import tasks
from .request import Request, asking
from .side_by_side import tell


@dataclass(frozen=True)
class Command:
    """Make it before the old imports are switched on, and start it afterwards."""

    asked: Request
    as_module: bool = False
    out: Path | None = None
    ends_process: bool = False
    origin: Origin = field(default_factory=Origin)

    def __post_init__(self) -> None:
        if self.asked.seeds and self.asked.seed is not None:
            raise UsageError("Give --seed or --seeds, and not both.")
        if self.out and not self.asked.seeds:
            raise UsageError("--out names the folder of --seeds. For one run, give --seeds 0.")
        if self.asked.ray and self.asked.jobs > 1:
            raise UsageError("A Ray cluster decides how many runs it takes. Leave out --jobs.")

    def start(self) -> int:
        """Run it, and return the exit status."""
        with asking(self.asked, for_good=self.ends_process):
            try:
                return self._run_seeds() if self.asked.seeds else self._run_once()
            except tasks.OtherStack as other:
                return self._start_again(other)

    def _run_seeds(self) -> int:
        from . import seeds  # It loads NumPy, which a script may want to configure first.

        target, *arguments = self.asked.program
        earlier = list(sys.path)
        try:
            program = Program(target, sys.path, self.as_module)
            scripts.prepare_script(program)
            return seeds.run_seeds(program, arguments, self.out)
        finally:
            sys.path[:] = earlier

    def _run_once(self) -> int:
        target, *arguments = self.asked.program
        with tasks.sweeping(self.asked.jobs > 1) as errors:
            status = scripts.run_script(target, arguments, self.as_module, self.ends_process)
        if errors:
            tell(f"{len(errors)} of the tasks failed. --resume runs those again.")
        return status or int(bool(errors))

    def _start_again(self, other: tasks.OtherStack) -> int:
        """Only a launcher's first task shows where its records are, and by then it has a stack."""
        own = settings.current.stack
        differing = {
            x for x in (*own.parts, *other.stack.parts) if own.release(x) != other.stack.release(x)
        }
        is_fixed = (
            differing & settings.current.pins.keys() or STACK_VARIABLE in self.origin.variables
        )
        if other.is_too_late or is_fixed or not self.ends_process:
            had = ", ".join(
                f"{x} {other.stack.release(x) or 'of today'}" for x in sorted(differing)
            )
            raise UsageError(
                f"The runs to resume had another stack, with {had}. "
                "Give the flags that they had, or leave out --resume to run them all again."
            )
        remark("starting again, with the stack in the record of the runs to resume.")
        sys.stdout.flush()
        os.chdir(self.origin.folder)
        command = [sys.executable, *sys.orig_argv[1:]]
        given = {STACK_VARIABLE: json.dumps(other.stack.to_json())}
        os.execve(sys.executable, command, self.origin.variables | given)
