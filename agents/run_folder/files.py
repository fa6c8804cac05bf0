"""A run folder: its files, and who may write them."""

import json
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gymport.common.errors import UsageError, require
from gymport.common.files import claim_folder, replacing

from ..folder_claims import Claim
from .defaults import judged_env_settings
from .plan import Plan
from .relocation import names_files, relocated

if TYPE_CHECKING:
    from ..ppo.policy import TrainedPolicy

CONFIG, BEST, LAST = "config.json", "best.pt", "last.pt"
_CLAIM = Claim(r"config\.json|progress\.csv|learning_curve\.png|best\.pt|last\.pt")
writing = _CLAIM.writing


def is_run_folder(path: str | os.PathLike[str]) -> bool:
    """Whether `gymport train` has started a run in this folder."""
    return Path(path, CONFIG).is_file()


def read_plan(folder: str | os.PathLike[str]) -> Plan:
    """The plan of a run, given its folder or a checkpoint in it."""
    return relocated(*stored_plan(folder))


def stored_plan(folder: str | os.PathLike[str]) -> tuple[Plan, Path, str | None]:
    """The plan as it was written, the run's folder, and where that then was."""
    path = (Path(folder).parent if Path(folder).is_file() else Path(folder)) / CONFIG
    if not path.is_file():
        raise UsageError(f"{folder} is not a run folder: it has no {CONFIG}.")
    try:
        stored = json.loads(path.read_text(encoding="utf-8-sig"))
        written_in = stored.pop("written_in", None)
        plan = Plan.from_json(json.dumps(stored))
        names_files(plan)  # It stumbles over any name that is not a text.
        return plan, path.parent, written_in and os.fspath(written_in)
    except UsageError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise UsageError(f"{path} is damaged, or is not from gymport train: {error!r}") from error


def write_plan(folder: Path, plan: Plan) -> None:
    stored = json.loads(plan.to_json())
    if names_files(plan):
        stored["written_in"] = str(folder.resolve())
    with replacing(folder / CONFIG) as draft:
        draft.write_text(json.dumps(stored, indent=2) + "\n", encoding="utf-8")


def run_env(path: str | os.PathLike[str]) -> tuple[str, dict[str, Any], str | None]:
    """The target, env settings and seat in which to judge a run, or a checkpoint in its folder."""
    return judged_env(read_plan(path))


def judged_env(plan: Plan) -> tuple[str, dict[str, Any], str | None]:
    role = "defender" if plan.self_play else plan.role
    return plan.target, judged_env_settings(plan.core_id, plan.env), role


def load_trained_policy(
    path: str | os.PathLike[str], role: str | None = None, *, any_seat: bool = False
) -> "TrainedPolicy":
    """The best policy of a run folder, or the one in a weight file. `role` picks a seat.

    With `any_seat`, a policy that was trained in no role may take either.
    """
    require("torch", "torch")
    from ..ppo.weights import read_weights, stored_policy

    file = Path(path)
    if file.is_dir():
        read_plan(file)
        file /= BEST
        if not file.is_file():
            raise UsageError(f"{path} has no {BEST} yet. Let it train, or resume it.")
    return stored_policy(read_weights(file), path, role, any_seat)


def fresh_folder(target: str) -> Path:
    """Make the first of runs/ID-1, runs/ID-2, … that does not exist."""
    name = re.sub(r"[^\w.-]", "_", target.rpartition(":")[2])
    return claim_folder(Path("runs", name), numbered=True)


def require_unused(folder: Path) -> None:
    if is_run_folder(folder):
        raise UsageError(f"{folder} already holds a run. Add --resume, or choose another --out.")
    _CLAIM.require_empty(folder)
