"""What `--resume` knows of the runs that the same command made before."""

import collections
import glob
import json
import os
import re
import uuid
from dataclasses import replace
from pathlib import Path
from typing import Any

from gymport.common.errors import UsageError
from gymport.common.jobs import Job

from .overrides.plan import fingerprint
from .record import Record, read_record

# A date or a Unix time, with the time of day and the counter that follow it.
_TIME = re.compile(
    r"(20\d\d[-_.]?[01]\d[-_.]?[0-3]\d|\d\d[-_]\d\d[-_]20\d\d|1\d{9})([-_.:T ]?\d+)*"
)


def setting_of(variant: Any) -> str:
    """A variant as text, without what changes from one launch to the next."""
    items = dict.items(variant) if isinstance(variant, dict) else ()
    shown = (f"{key}={value!r}" for key, value in items if key not in ("exp_name", "_hidden_keys"))
    return re.sub(r" at 0x\w+", "", ", ".join(sorted(shown)))


class History:
    """The names of folders below `base` may have the time in them."""

    def __init__(self, program: Record, base: str) -> None:
        self._program, self._base = program, base
        self._counts: collections.Counter[str] = collections.Counter()
        self._found: dict[str, dict[Path, Record]] = {}

    def record_for(self, job: Job, is_in_order: bool) -> Record:
        """Its `task` is the same each time that the command comes to this job."""
        program, folder = self._program, os.path.relpath(job.log_dir, self._base)
        # With no variant and no lasting name, only the program itself says what a task is.
        is_known_by_order = not job.setting and _TIME.search(folder)
        parts = [
            [os.path.normpath(program.program[0]), *program.program[1:]],
            program.overrides,
            [program.seed, job.options.seed],
            _TIME.sub("", f"{folder} {job.setting}"),
            (program.sources if is_in_order else uuid.uuid4().hex) if is_known_by_order else "",
        ]
        digest = fingerprint(json.dumps(parts, sort_keys=True).encode())
        self._counts[digest] += 1
        seed = job.options.seed if program.seed is None else program.seed
        return replace(program, seed=seed, task=f"{digest}-{self._counts[digest]}")

    def neighbours(self, job: Job) -> dict[Path, Record]:
        """The command's earlier runs in and beside the job's folder, whatever their dates."""
        below = os.path.relpath(os.path.dirname(os.path.abspath(job.log_dir)), self._base)
        parent = os.path.join(glob.escape(self._base), _TIME.sub("*", glob.escape(below)))
        if parent not in self._found:
            folders = (Path(os.path.abspath(x)) for x in glob.glob(os.path.join(parent, "*")))
            self._found[parent] = {
                folder: record
                for folder in folders
                if (record := _readable(folder))
                and record.overrides == self._program.overrides
                and record.program[1:] == self._program.program[1:]
                and _script(record) == _script(self._program)
            }
        return self._found[parent]


def _script(record: Record) -> str:
    return os.path.basename("".join(record.program[:1]))


def _readable(folder: Path) -> Record | None:
    try:
        return read_record(folder)
    except UsageError as error:
        raise UsageError(f"--resume cannot tell whether a run has finished. {error}") from None
