"""`--seeds`: runs a program once for each seed, with the results of each in a folder of its own."""

import os
import pickle
import re
import sys
import tempfile
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path

from gymport.common.files import writing_to
from gymport.common.jobs import Job, Options, TaskFailed
from gymport.common.notices import remark
from gymport.common.task_process import run_in_new_process

from ..hook import failures
from ..hook.reading.program import Program
from ..hook.scripts import run_as_main
from . import nodes, request, tasks, working_copy
from .folders import SEEDS_HOME, shown
from .overrides.plan import fingerprint
from .provider import PROVIDER, is_launcher
from .side_by_side import tell

HOME = Path(SEEDS_HOME)
_LONGEST_NAME = 80


@dataclass(frozen=True)
class _Seed:
    """Paths are relative to the working folder, so that they hold on a node of a cluster too."""

    target: str
    as_module: bool
    arguments: list[str]
    #: The folders to work in a copy of. A launcher has none: its tasks are told where to go.
    copied: list[str]
    slots: str
    working_folder: str = field(default_factory=os.getcwd)


def sweep_folder(program: Program, arguments: list[str]) -> Path:
    """Each command has its own, named after the script, its arguments and the overrides."""
    settings = sorted(request.current().plan.settings.items())
    script = program.target if program.as_module else os.path.relpath(program.target)
    words = [re.sub(r"\.(py|ipynb)$", "", script), *arguments, *map("=".join, settings)]
    plain = [re.sub(r"[^\w.=+-]+", "-", word).strip("-.") for word in words]
    name = "_".join(plain)
    if len(name) > _LONGEST_NAME or plain != [word.lstrip("-") for word in words]:
        name = f"{name[:_LONGEST_NAME]}_{fingerprint(ascii(words).encode())[:6]}"
    if not HOME.exists():
        with writing_to(HOME):
            HOME.mkdir(exist_ok=True)
            (HOME / ".gitignore").write_text("*\n")
    return HOME / name


def run_seeds(program: Program, arguments: list[str], out: Path | None) -> int:
    """Run them, and return the command's exit status."""
    asked, launches = request.current(), is_launcher(program)
    copied = [] if launches else working_copy.project_folders(program)
    working_copy.check_size(copied)
    if copied and (shared := working_copy.absolute_paths(program, arguments)):
        remark(
            f"all seeds share {', '.join(shared)}. If the program writes there, give it a "
            "relative path with --set, or one with {seed} in its arguments."
        )
    out = out or sweep_folder(program, arguments)
    tell(f"the results of each seed go to {shown(out)}.")
    target = program.target if program.as_module else os.path.relpath(program.target)
    with (
        tempfile.TemporaryDirectory(prefix="gymport-") as slots,
        tasks.sweeping(True, str(out)) as errors,
    ):
        jobs = []
        for seed in asked.seeds:
            own = [argument.replace("{seed}", str(seed)) for argument in arguments]
            order = _Seed(target, program.as_module, own, copied, "" if asked.ray else slots)
            name, options = f"seed-{seed}", Options(seed=seed)
            jobs.append(Job(name, str(out / name), pickle.dumps(order), options, is_sweep=launches))
        try:
            tasks.current_sweep().start(jobs, run_seed, wait=True)
        except TaskFailed:  # Ray has reported each.
            return 1
    if errors:
        tell(f"{len(errors)} of {len(asked.seeds)} seeds failed. --resume runs those again.")
    return int(bool(errors))


def run_seed(job: Job) -> Exception | None:
    order: _Seed = pickle.loads(job.task)
    nodes.follow_sent_files(order.working_folder)
    asked, folder = request.current(), os.path.realpath(job.log_dir)
    asked.plan.check_files()
    asked = replace(asked, seed=job.options.seed, folder=folder, seed_folder=folder, ray=None)
    asked = replace(asked, slots=order.slots, jobs=asked.jobs if order.slots else 1)
    job = replace(job, environment=job.environment | asked.as_variable())
    copy = working_copy.working_copy(order.copied, Path(folder))
    with copy if order.copied else nullcontext() as origin:
        return run_in_new_process(_run_program, replace(job, origin=origin))


def _run_program(job: Job) -> None:
    order: _Seed = pickle.loads(job.task)
    PROVIDER.runs_the_script = True
    sys.argv = [order.target, *order.arguments]
    with (
        failures.collecting() as failed,
        tasks.sweeping(request.current().jobs > 1, request.current().seed_folder) as errors,
    ):
        try:
            run_as_main(order.target, order.as_module)
        except SystemExit as stop:
            if stop.code:
                raise
    if failed or errors:
        raise TaskFailed(f"{len(failed + errors)} of its tasks failed")
