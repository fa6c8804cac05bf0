"""Carries out the request in each process of a run. It supplies no module."""

import time
from dataclasses import replace

from gymport.common.errors import UsageError
from gymport.common.notices import remark

from ..gym.changes import SHARED_STREAM
from ..hook.compiling import use_editor
from ..hook.patches import Patches
from ..hook.provider import Provider
from ..hook.reading.program import Program
from . import request


class Runs(Provider):
    is_listed = False
    #: What `gymport run` has read, in the process that read it.
    program: Program | None = None
    runs_the_script = False
    started = time.time()

    def activate(self, patches: Patches) -> None:
        self._patches = patches
        asked = request.current()
        if asked.plan.edits:
            use_editor(asked.plan.edit, patches)
        if asked.is_prepared:
            self._seed(asked.seed)

    def _seed(self, seed: int | None) -> None:
        if seed is not None:
            from ..hook.seeding import seed_program

            shared = SHARED_STREAM.applies
            seed_program(seed, self._patches, replace=True, spaces_share_stream=shared)

    def prepare(self, program: Program) -> None:
        asked = request.current()
        if asked.is_prepared or not asked.command:
            return
        has_sweep_flag = asked.jobs > 1 or asked.ray or asked.resume
        if has_sweep_flag and not (asked.seeds or is_launcher(program)):
            raise UsageError(
                f"--jobs, --ray and --resume are for several runs, and {program.target} starts no "
                "tasks through rllab. Add --seeds, as in --seeds 0-4."
            )
        self._patches.replace(self, "program", program)
        self._patches.replace(self, "runs_the_script", True)
        asked = replace(asked, is_prepared=True)
        if asked.assignments:
            from .overrides.planning import plan

            asked = replace(asked, plan=plan(asked.assignments, program))
            use_editor(asked.plan.edit, self._patches)
            for change in asked.plan.changes:
                remark(f"--set changes {change}")
        request.pass_on(asked)
        self._seed(asked.seed)


def is_launcher(program: Program) -> bool:
    """Whether the project's own code hands tasks to rllab."""
    own = (x for x in program.sources if not x.module.startswith(("rllab.", "sandbox.rocky.")))
    return program.uses("rllab", "sandbox") and any(
        b"run_experiment" in source.path.read_bytes() for source in own
    )


PROVIDER = Runs()
