"""The folder of `gymport exploit` or `gymport psro`, with the plan that a resumed run must keep."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gymport.adapters.common.files import claim_folder
from gymport.envs.errors import UsageError
from gymport.envs.platoon.settings import platoon_settings
from gymport.envs.platoon.views import AGENTS

from ..ppo import PPOConfig
from ..run_folder.files import LOCK, writing
from ..tables import write_text
from .settings import format_1_settings

PLAN = "plan.json"
FORMAT_VERSION, PLAN_FORMAT_VERSION = 1, 2
_FORMAT_1_METHOD = {"explore": 0.0, "alternate": False}
# What a kill leaves of a file that was being written.
_DRAFT = re.compile(r"\..+\.[0-9a-f]{8}\.\w+")

Folder = str | os.PathLike[str]


def _format_version(path: Path) -> int:
    return PLAN_FORMAT_VERSION if path.name == PLAN else FORMAT_VERSION


def write_json(path: Path, contents: dict[str, Any]) -> None:
    header = {"format_version": _format_version(path)}
    write_text(path, json.dumps(header | contents, indent=2) + "\n")


def read_json(path: Path) -> dict[str, Any]:
    try:
        contents = json.loads(path.read_bytes())
        is_newer = contents.pop("format_version") > _format_version(path)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise damaged(path, error) from error
    if is_newer:
        raise UsageError(f"{path} has a newer format than this gymport reads. Upgrade gymport.")
    return contents


def damaged(path: Path, error: Exception) -> UsageError:
    return UsageError(f"{path} is damaged ({error!r}). Restore it, or choose another --out.")


@dataclass(frozen=True)
class Study:
    """A folder, its stored plan, and the PPO settings of each seat's responses in that plan."""

    folder: Path
    plan: dict[str, Any]
    configs: dict[str, PPOConfig]


@contextmanager
def study_folder(
    out: Folder | None, asked: dict[str, Any], defaults: dict[str, Any], resume: bool
) -> Iterator[Study]:
    """Hold a new folder, or with `resume` the one whose plan has all that is `asked`.

    `defaults` complete a new plan. A resumed study keeps those that it began with.
    """
    if resume and out is None:
        raise UsageError("To resume, name the folder with --out.")
    name = f"{asked['command']}-{asked['game']}"
    folder = claim_folder(Path("runs", name), numbered=True) if out is None else Path(out)
    # Before the lock, which would leave a file in a stranger's folder.
    _check(folder, asked, resume)
    with writing(folder):
        _check(folder, asked, resume)
        for path in folder.iterdir():
            if _DRAFT.fullmatch(path.name):
                path.unlink()
        if not (folder / PLAN).exists():
            write_json(folder / PLAN, defaults | asked)
        yield _stored_study(folder)


def _stored_study(folder: Path) -> Study:
    plan = read_json(folder / PLAN)
    try:
        if "responses" not in plan:
            settings = platoon_settings(plan["game"], plan["env_config"])
            plan |= _FORMAT_1_METHOD | {"responses": format_1_settings(settings, plan["ppo"])}
        configs = {role: PPOConfig.from_settings(plan["responses"][role]) for role in AGENTS}
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise damaged(folder / PLAN, error) from error
    return Study(folder, plan, configs)


def _check(folder: Path, asked: dict[str, Any], resume: bool) -> None:
    if not (folder / PLAN).is_file():
        names = [path.name for path in folder.iterdir()] if folder.is_dir() else []
        if folder.is_file() or not all(name == LOCK or _DRAFT.fullmatch(name) for name in names):
            raise UsageError(f"{folder} exists and is not an empty folder. Choose another --out.")
        return
    if not resume:
        raise UsageError(f"{folder} already holds a run. Add --resume, or choose another --out.")
    stored = _stored_study(folder).plan
    for name, value in json.loads(json.dumps(asked)).items():
        if stored.get(name) != value:
            raise UsageError(
                f"The run in {folder} has {name} {stored.get(name)!r}, not {value!r}. "
                "Give the settings that it began with, or choose another --out."
            )
