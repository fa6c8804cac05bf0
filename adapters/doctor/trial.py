"""Runs a launcher in a scratch copy of its project, until it has shown that it trains."""

import contextlib
import json
import os
import re
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from gymport.common.processes import lifeline
from gymport.common.scratch import HEADLESS, copy_project, running, scratch_folder, tail

from ..hook import first_update, project_packages
from ..hook.preparation import STACK_VARIABLE
from .report import BLOCKED, TO_INSTALL, Launcher

UPDATED, LOGGED, FINISHED = SUCCESSES = "updated its network", "logged a row", "finished"
FAILED, TIMED_OUT = "failed", "no row in time"

_RULE = re.compile(r"-{3,}\W*$")
_EPISODE_LINE = re.compile(r"episod.{0,80}(reward|return|score)s?\W{1,4}\d", re.IGNORECASE)
_TRACEBACK = "Traceback (most recent call last):"
# The main process may go on waiting for a worker that has died.
_DEAD_WORKER = re.compile(rf"^(Process |Exception in thread ).*:\n{re.escape(_TRACEBACK)}", re.M)
_LOGS = ("progress.csv", "progress.txt")
_POLL_SECONDS = 0.25
_GRACE_SECONDS = 3
# What follows a first row or update, such as logging and saving, gets this long to crash.
_WATCH_SECONDS = 3


def can_try(launcher: Launcher) -> bool:
    return launcher.status != BLOCKED and not launcher.named(*TO_INSTALL, "arguments")


def try_launcher(
    launcher: Launcher, root: Path, seconds: float, run_command: Sequence[str]
) -> dict[str, Any]:
    """The outcome, the seconds that it took, and for a failure the last line of its output.

    `run_command` is the command line that stands for `gymport run`.
    """
    with scratch_folder() as scratch:
        arguments = list(launcher.arguments)
        copy = copy_project(root, scratch / "project" / root.name)
        if "--rllab" in arguments:  # A hosted rllab keeps its runs in its own folder.
            place = arguments.index("--rllab") + 1
            clone = (root / launcher.folder / arguments[place]).resolve()
            if not clone.is_relative_to(root):
                arguments[place] = str(copy_project(clone, scratch / "clone" / clone.name))
        output, earlier = scratch / "output.txt", set(_logs(scratch))
        variables, started = _variables(launcher, root, copy, scratch), time.monotonic()
        command = [*run_command, *arguments]
        with running(command, copy / launcher.folder, variables, output, _GRACE_SECONDS) as process:
            outcome = _watch(process, output, seconds, lambda: bool(set(_logs(scratch)) - earlier))
            took, last_line = (
                time.monotonic() - started,
                ["", *tail(output).strip().splitlines()][-1],
            )
    detail = "" if outcome in SUCCESSES else last_line[-300:].replace(f"{copy}{os.sep}", "")
    return {"outcome": outcome, "seconds": round(took, 1), "last_line": detail}


def _watch(
    process: subprocess.Popen[bytes], output: Path, seconds: float, has_logged: Callable[[], bool]
) -> str:
    deadline, outcome = time.monotonic() + seconds, None
    while True:
        time.sleep(_POLL_SECONDS)
        status, printed = process.poll(), tail(output)
        if status or _DEAD_WORKER.search(printed):
            return FAILED
        is_logged = has_logged()
        if output.with_name(first_update.UPDATED).exists():
            outcome = UPDATED
        elif is_logged or _has_row(printed):
            outcome = LOGGED
        # Printed returns prove nothing of a program that has an update still to make.
        can_tell = output.with_name(first_update.WATCHING).exists() and not is_logged
        if outcome == UPDATED or (outcome and not can_tell):
            deadline = min(deadline, time.monotonic() + _WATCH_SECONDS)
        if status is not None:
            return outcome or FINISHED
        if time.monotonic() > deadline:
            is_dying = _TRACEBACK in printed and not _has_row(printed.rpartition(_TRACEBACK)[2])
            return FAILED if is_dying and outcome != UPDATED else outcome or TIMED_OUT


def _has_row(printed: str) -> bool:
    """An episode's return, or the table that rllab, baselines and SB3 print between two rules."""
    rows = None
    for line in (line[-300:] for line in printed.splitlines() if not line.startswith("    ")):
        is_rule = _RULE.search(line)
        if _EPISODE_LINE.search(line) or (is_rule and rows):
            return True
        is_row = rows is not None and (line.startswith("|") or re.search(r"\d", line))
        rows = 0 if is_rule else (rows or 0) + 1 if is_row else None
    return False


def _variables(launcher: Launcher, root: Path, copy: Path, scratch: Path) -> dict[str, str]:
    folders = [str(copy / launcher.folder / folder) for folder in launcher.search_path]
    folders += project_packages.search_path(root / launcher.path)
    ours = {
        "PYTHONPATH": os.pathsep.join(filter(None, [*folders, os.environ.get("PYTHONPATH")])),
        "OPENAI_LOGDIR": str(scratch / "log"),
        # The copy has no git history, which is part of the evidence.
        STACK_VARIABLE: json.dumps(launcher.stack.to_json()),
        first_update.VARIABLE: f"{lifeline()} {scratch}",
    }
    return os.environ | HEADLESS | ours


def _logs(scratch: Path) -> Iterator[tuple[Path, int]]:
    """Each log with a row in it, and when that was written."""
    for folder, _, files in os.walk(scratch):
        for path in (Path(folder, name) for name in _LOGS if name in files):
            with contextlib.suppress(OSError), path.open("rb") as file:
                if file.readline() and file.readline().endswith(b"\n"):
                    yield path, path.stat().st_mtime_ns
