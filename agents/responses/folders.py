"""The folder of `gymport exploit` or `gymport psro`, with the plan that a resumed run must keep."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gymport.common.errors import UsageError
from gymport.common.files import claim_folder
from gymport.common.formats import check_format
from gymport.envs.platoon.views import AGENTS

from ..folder_claims import Claim
from ..games.opening import Game, OwnGame, stored_name
from ..ppo import PPOConfig
from ..run_folder.plan import storable_settings
from ..text_files import write_text
from . import format_1
from .fingerprints import fingerprint

PLAN, STATE = "plan.json", "state.json"
_PRINTS = "fingerprints"
_FORMAT_VERSIONS = {PLAN: 3, STATE: 2}
_CLAIM = Claim(
    r"(plan|state|report|mixture)\.json|payoffs\.csv|gap\.(csv|png|svg|pdf)"
    r"|(defender|attacker)-\d+\.pt"
)

Folder = str | os.PathLike[str]


def _format_version(path: Path) -> int:
    return _FORMAT_VERSIONS.get(path.name, 1)


def write_json(path: Path, contents: dict[str, Any]) -> None:
    header = {"format_version": _format_version(path)}
    write_text(path, json.dumps(header | contents, indent=2, default=repr) + "\n")


def read_json(path: Path) -> dict[str, Any]:
    try:
        contents = json.loads(path.read_bytes())
        version = contents.pop("format_version")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise damaged(path, error) from error
    check_format(path, version, _format_version(path))
    return contents


def damaged(path: Path, error: Exception) -> UsageError:
    return UsageError(f"{path} is damaged ({error!r}). Restore it, or choose another --out.")


@dataclass(frozen=True)
class Study:
    """A folder, its stored plan, and the PPO settings of each seat's responses in that plan."""

    folder: Path
    plan: dict[str, Any]
    configs: dict[str, PPOConfig]


def subjects(given: Any, game: Game, players: dict[str, Any]) -> dict[str, Any]:
    """What a plan says of the game, and of the files behind it (as `given`) and the players."""
    prints = {role: fingerprint(player, role) for role, player in players.items()}
    if isinstance(game, OwnGame):
        prints["game"] = fingerprint(given)
    config = storable_settings(game.config)
    return {"game": stored_name(game), "env_config": config, _PRINTS: prints}


@contextmanager
def study_folder(
    out: Folder | None, asked: dict[str, Any], defaults: dict[str, Any], resume: bool
) -> Iterator[Study]:
    """Hold a new folder, or with `resume` the one whose plan has all that is `asked`.

    `defaults` complete a new plan. A resumed study keeps those that it began with.
    """
    if resume and out is None:
        raise UsageError("To resume, name the folder with --out.")
    name = re.sub(r"[^\w.-]", "_", f"{asked['command']}-{asked['game'].rpartition(':')[2].strip()}")
    folder = claim_folder(Path("runs", name), numbered=True) if out is None else Path(out)
    # Before the lock, which would leave a file in a stranger's folder.
    _check(folder, asked, resume)
    with _CLAIM.writing(folder):
        _check(folder, asked, resume)
        if not (folder / PLAN).exists():
            write_json(folder / PLAN, defaults | asked)
        yield _stored_study(folder)


def _stored_study(folder: Path) -> Study:
    plan = read_json(folder / PLAN)
    try:
        if "responses" not in plan:
            plan = format_1.completed(plan)
        configs = {role: PPOConfig.from_settings(plan["responses"][role]) for role in AGENTS}
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise damaged(folder / PLAN, error) from error
    return Study(folder, plan, configs)


def _check(folder: Path, asked: dict[str, Any], resume: bool) -> None:
    if not (folder / PLAN).is_file():
        _CLAIM.require_empty(folder)
        return
    if not resume:
        raise UsageError(f"{folder} already holds a run. Add --resume, or choose another --out.")
    stored = _stored_study(folder).plan
    asked = json.loads(json.dumps(asked))
    now, before = asked.pop(_PRINTS), stored.get(_PRINTS, {})  # Formats 1 and 2 have none.
    if "game" in now:  # A game's file may have moved.
        asked["game"], stored["game"] = (Path(str(x.get("game"))).name for x in (asked, stored))
    for name, value in asked.items():
        if stored.get(name) != value:
            raise UsageError(
                f"The run in {folder} has {name} {stored.get(name)!r}, not {value!r}. "
                "Give the settings that it began with, or choose another --out."
            )
    for name, value in now.items():
        if not isinstance(before, dict) or before.get(name, value) != value:
            raise UsageError(
                f"The {name} has changed since the run in {folder} began, so the responses there "
                f"answer another. Restore the {name}, or choose another --out."
            )
