"""What the user has asked of this run, beyond its stack. Child processes inherit it."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field

from .overrides.plan import Plan

VARIABLE = "GYMPORT_RUN"


@dataclass(frozen=True)
class Request:
    #: The whole command line, and its part from the script on.
    command: list[str] = field(default_factory=list)
    program: list[str] = field(default_factory=list)
    #: Each `NAME=VALUE` of `--set`.
    assignments: list[str] = field(default_factory=list)
    seed: int | None = None
    seeds: list[int] = field(default_factory=list)
    jobs: int = 1
    ray: str | None = None
    resume: bool = False
    #: Whether the program has been read, and the edits that the assignments make in it.
    is_prepared: bool = False
    plan: Plan = field(default_factory=Plan)
    #: Within a run, its folder, and the folder of its seed if it is one of `--seeds`.
    folder: str = ""
    seed_folder: str = ""
    #: Holds a lock for each of `jobs`, which the launchers of all seeds share.
    slots: str = ""

    def as_variable(self) -> dict[str, str]:
        return {VARIABLE: json.dumps(asdict(self))}


def current() -> Request:
    stored = json.loads(os.environ.get(VARIABLE, "{}"))
    return Request(**stored | {"plan": Plan(**stored.get("plan", {}))})


def pass_on(request: Request) -> None:
    os.environ.update(request.as_variable())


@contextmanager
def asking(request: Request, for_good: bool = False) -> Iterator[None]:
    """`for_good` keeps it after the block, for the program's threads and exit handlers."""
    pass_on(request)
    try:
        yield
    finally:
        if not for_good:
            os.environ.pop(VARIABLE, None)
