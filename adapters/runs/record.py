"""gymport.json, the record of what ran, which lies in each run's folder."""

import json
import os
import typing
from collections.abc import Mapping
from dataclasses import MISSING, asdict, dataclass, field, fields, is_dataclass
from pathlib import Path
from typing import Any

from gymport.common.errors import UsageError
from gymport.common.files import replacing
from gymport.common.formats import check_format

from ..hook.stack import Stack

NAME = "gymport.json"
FORMAT = 1
MAX_BYTES = 10 << 20
RUNNING, FINISHED, FAILED, INTERRUPTED = "running", "finished", "failed", "interrupted"


@dataclass(frozen=True)
class Record:
    #: A run that was killed stays "running". A script's own use of the logger has "unknown".
    status: str = "unknown"
    started: str = ""
    ended: str | None = None
    #: Why it failed.
    error: str | None = None
    command: list[str] = field(default_factory=list)
    #: The script and its arguments.
    program: list[str] = field(default_factory=list)
    stack: Stack = field(default_factory=Stack)
    #: The folder of the hosted rllab.
    rllab: str | None = None
    installed: dict[str, str] = field(default_factory=dict)
    #: Of "project" and "rllab": the commit, and whether files differed from it.
    commits: dict[str, dict[str, Any]] = field(default_factory=dict)
    overrides: dict[str, str] = field(default_factory=dict)
    changed_places: list[str] = field(default_factory=list)
    seed: int | None = None
    notices: list[str] = field(default_factory=list)
    differences: list[str] = field(default_factory=list)
    #: What `--resume` goes by: when the sweep began, and digests of the sources and of the task.
    sweep: str = ""
    sources: str = ""
    task: str = ""
    #: The record of the run that this one went on with, in the same folder.
    continues: dict[str, Any] | None = None


def write_record(folder: Path, record: Record) -> None:
    with replacing(folder / NAME) as draft:
        draft.write_text(json.dumps({"format": FORMAT, **asdict(record)}, indent=2) + "\n")


def find_record(path: str | os.PathLike[str]) -> Record | None:
    """The record of the run to which a file or folder belongs: the nearest one at or above it."""
    place = Path(path).resolve()
    return next(filter(None, map(read_record, (place, *place.parents))), None)


def read_record(folder: Path) -> Record | None:
    file = folder / NAME
    if not os.path.isfile(file):
        return None
    try:
        if file.stat().st_size > MAX_BYTES:
            raise ValueError(f"it is larger than {MAX_BYTES >> 20} MB")
        stored = json.loads(file.read_bytes())
        if not isinstance(stored, dict):
            raise ValueError("it holds no object")
    except (ValueError, RecursionError, OSError) as error:
        raise _damaged(file, error) from None
    check_format(file, stored.get("format"), FORMAT)
    if not _fits(stored.get("stack"), Stack):
        raise _damaged(file, "its stack is missing or incomplete")
    kinds = {name: kind for name, kind in typing.get_type_hints(Record).items() if name in stored}
    for name, kind in kinds.items():
        if not _fits(stored[name], kind):
            raise _damaged(file, f"its {name} is {str(stored[name])[:80]}")
    known = {name: stored[name] for name in kinds}
    known["stack"] = Stack.from_json(Stack().to_json() | stored["stack"])
    return Record(**known)


def _fits(value: Any, kind: Any) -> bool:
    outer, inner = typing.get_origin(kind), typing.get_args(kind)
    if is_dataclass(kind):
        parts = typing.get_type_hints(kind)
        needed = {x.name for x in fields(kind) if x.default is MISSING}
        is_whole = isinstance(value, dict) and needed <= value.keys() <= parts.keys()
        return is_whole and all(_fits(value[name], parts[name]) for name in value)
    if outer in (list, dict, Mapping):
        items = value.values() if isinstance(value, dict) else value
        return isinstance(value, outer) and all(_fits(item, inner[-1]) for item in items)
    return any(_fits(value, one) for one in inner) if inner else kind is Any or type(value) is kind


def _damaged(file: Path, cause: object) -> UsageError:
    return UsageError(f"{file} is not the record of a run: {cause}. Mend it, or move it away.")
