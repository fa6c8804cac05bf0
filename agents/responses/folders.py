"""The folder of `gymport exploit` or `gymport psro`, with the plan that a resumed run must keep."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from gymport.adapters.common.files import claim_folder
from gymport.envs.errors import UsageError

from ..run_folder.files import LOCK, writing
from ..tables import write_text

PLAN, FORMAT_VERSION = "plan.json", 1
# What a kill leaves of a file that was being written.
_DRAFT = re.compile(r"\..+\.[0-9a-f]{8}\.\w+")

Folder = str | os.PathLike[str]


def write_json(path: Path, contents: dict[str, Any]) -> None:
    write_text(path, json.dumps({"format_version": FORMAT_VERSION} | contents, indent=2) + "\n")


def read_json(path: Path) -> dict[str, Any]:
    try:
        contents = json.loads(path.read_bytes())
        is_newer = contents.pop("format_version") > FORMAT_VERSION
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise damaged(path, error) from error
    if is_newer:
        raise UsageError(f"{path} has a newer format than this gymport reads. Upgrade gymport.")
    return contents


def damaged(path: Path, error: Exception) -> UsageError:
    return UsageError(f"{path} is damaged ({error!r}). Restore it, or choose another --out.")


@contextmanager
def study_folder(out: Folder | None, plan: dict[str, Any], resume: bool) -> Iterator[Path]:
    """Hold a new folder for `plan`, or with `resume` the one that already has this plan."""
    if resume and out is None:
        raise UsageError("To resume, name the folder with --out.")
    name = f"{plan['command']}-{plan['game']}"
    folder = claim_folder(Path("runs", name), numbered=True) if out is None else Path(out)
    _check(
        folder, plan, resume
    )  # Before the lock, which would leave a file in a stranger's folder.
    with writing(folder):
        _check(folder, plan, resume)
        for path in folder.iterdir():
            if _DRAFT.fullmatch(path.name):
                path.unlink()
        if not (folder / PLAN).exists():
            write_json(folder / PLAN, plan)
        yield folder


def _check(folder: Path, plan: dict[str, Any], resume: bool) -> None:
    if not (folder / PLAN).is_file():
        names = [path.name for path in folder.iterdir()] if folder.is_dir() else []
        if folder.is_file() or not all(name == LOCK or _DRAFT.fullmatch(name) for name in names):
            raise UsageError(f"{folder} exists and is not an empty folder. Choose another --out.")
        return
    if not resume:
        raise UsageError(f"{folder} already holds a run. Add --resume, or choose another --out.")
    stored = read_json(folder / PLAN)
    for name, asked in json.loads(json.dumps(plan)).items():
        if stored.get(name) != asked:
            raise UsageError(
                f"The run in {folder} has {name} {stored.get(name)!r}, not {asked!r}. "
                "Give the settings that it began with, or choose another --out."
            )
