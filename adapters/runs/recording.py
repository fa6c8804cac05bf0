"""Gathers what goes into a run's record."""

import contextlib
import importlib.metadata
import platform
import subprocess
import sys
from dataclasses import replace
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from gymport.common import notices

from ..hook import settings, stack
from ..hook.changes import changes_met
from ..hook.rllab_choice import hosted_rllab
from . import request
from .overrides.plan import fingerprint
from .provider import PROVIDER
from .record import Record, read_record

_LIVING_LIBRARIES = (
    "gymport numpy scipy gymnasium gym torch tensorflow tensorflow-cpu tf-keras keras pytensor "
    "lasagne stable-baselines3 mujoco box2d ale-py stable-retro pandas pillow"
)


def now() -> str:
    return datetime.now(timezone.utc).isoformat(timespec="microseconds")


def describe_program() -> Record:
    """What all runs of this process have in common."""
    asked, program = request.current(), PROVIDER.program
    if asked.seed_folder and (of_seed := read_record(Path(asked.seed_folder))):
        # The process that started this seed has read the program.
        said = [*of_seed.notices, *notices.said]
        return replace(of_seed, stack=stack.current(), notices=said, error=None, continues=None)
    rllab = hosted_rllab() if settings.current.uses_rllab else None
    met = changes_met(stack.current(), program.words if program else ())
    sources = [source.path for source in program.sources] if program else []
    folders = {"project": program.folder if program else Path.cwd(), "rllab": rllab}
    return Record(
        command=asked.command or list(sys.orig_argv),
        program=asked.program or list(sys.argv),
        stack=stack.current(),
        rllab=str(rllab) if rllab else None,
        installed=_installed(),
        commits={name: x for name, folder in folders.items() if folder and (x := _commit(folder))},
        overrides=asked.plan.settings,
        changed_places=asked.plan.changes,
        seed=asked.seed,
        notices=list(notices.said),
        differences=[change.summary for change in met if not change.has_remedy],
        sweep=now(),
        sources=fingerprint(b"".join(path.read_bytes() for path in sources)),
    )


def _installed() -> dict[str, str]:
    versions = {"python": platform.python_version()}
    for name in _LIVING_LIBRARIES.split():
        with contextlib.suppress(importlib.metadata.PackageNotFoundError):
            versions[name] = importlib.metadata.version(name)
    return versions


def _commit(folder: Path) -> dict[str, Any] | None:
    command = "git --no-optional-locks status --porcelain=v2 --branch --untracked-files=no"
    try:
        done = subprocess.run(
            command.split(),
            cwd=folder,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=20,
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    lines = done.stdout.splitlines()
    heads = [line.split()[-1] for line in lines if line.startswith("# branch.oid ")]
    if heads in ([], ["(initial)"]):
        return None
    return {"commit": heads[0], "modified": any(not line.startswith("#") for line in lines)}
