"""What `gymport doctor` finds."""

import os
import shlex
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from ..hook.stack import Stack
from . import packages

READY, NEEDS_SETUP, BLOCKED = "ready", "needs setup", "blocked"

TO_INSTALL = ("extra", "package", "old package", "clone", "submodule")
_OBSTACLES = ("file", "module", "rom", "syntax", "unsupported")
_NEEDED = {
    **{kind: f"the {kind} {{}}" for kind in ("extra", "package", "old package", "submodule")},
    **dict.fromkeys(("file", "syntax", "arguments"), "{}"),
    "clone": "a clone of rllab in {}",
    "flag": "the flag {}",
    "module": "the import {}",
}


@dataclass(frozen=True)
class Need:
    """One thing that stands between a launcher and its first row.

    `--install` supplies the kinds "extra", "package", "old package", "clone" and "submodule".
    Nothing supplies a missing "file", "module" or "rom", a "syntax" error, or what is
    "unsupported". A "flag" is in the launcher's command, "arguments" are the user's to give, and a
    "note" stops nothing. `place` is the line that asks for it.
    """

    kind: str
    name: str
    reason: str
    place: str = ""

    @property
    def sentence(self) -> str:
        """What the report says of it."""
        if self.kind not in _NEEDED:
            return self.reason
        return f"needs {_NEEDED[self.kind].format(self.name)}, {self.reason}"


@dataclass
class Launcher:
    """A script that starts an experiment. `path` and `folder` start at the project's root.

    It is started in `folder`, where `search_path` and `arguments` start.
    """

    path: str
    needs: list[Need]
    search_path: list[str]
    arguments: list[str]
    trial: dict[str, Any] | None = None
    stack: Stack = field(default_factory=Stack)
    folder: str = "."

    def named(self, *kinds: str) -> list[str]:
        """The names of its needs of these kinds."""
        return [need.name for need in self.needs if need.kind in kinds]

    @property
    def status(self) -> str:
        """One of "ready", "needs setup" and "blocked"."""
        if self.named(*_OBSTACLES):
            return BLOCKED
        return NEEDS_SETUP if self.named(*TO_INSTALL) else READY

    @property
    def command(self) -> str:
        """The shell command that runs it from the project's root."""
        path = os.pathsep.join(self.search_path)
        prefix = f"PYTHONPATH={shlex.quote(path)} " if path else ""
        command = f"{prefix}gymport run {shlex.join(self.arguments)}"
        return (
            command
            if self.folder == "."
            else f"(cd {shlex.quote(f'./{self.folder}')} && {command})"
        )


@dataclass
class Report:
    """The launchers of a project, and the files in it that do not parse."""

    root: Path
    launchers: list[Launcher]
    unreadable: list[Need] = field(default_factory=list)
    #: What `gymport doctor` takes, in the root, to give this report again.
    arguments: list[str] = field(default_factory=lambda: ["."])

    @property
    def runnable(self) -> list[Launcher]:
        """The launchers that nothing blocks."""
        return [one for one in self.launchers if one.status != BLOCKED]

    def wanted(self, *kinds: str) -> list[str]:
        """The names of the needs of these kinds, of all the launchers that nothing blocks."""
        return sorted({name for launcher in self.runnable for name in launcher.named(*kinds)})

    @property
    def requirements(self) -> list[str]:
        """What the running Python lacks: the packages, and the extras' own requirements."""
        of_extras = (one for extra in self.wanted("extra") for one in packages.missing_of(extra))
        found = map(Requirement, [*self.wanted("package"), *of_extras])
        unique = {(canonicalize_name(x.name), str(x.specifier), *x.extras): str(x) for x in found}
        return sorted(unique.values(), key=str.lower)

    @property
    def pip_command(self) -> str | None:
        """The line that installs those requirements."""
        return packages.pip_command(*self.requirements) if self.requirements else None

    @property
    def setup_commands(self) -> list[str]:
        """The shell commands to run first, in the project's root."""
        install = shlex.join(["gymport", "doctor", *self.arguments, "--install"])
        steps = packages.pytorch_command(self.requirements), self.wanted(*TO_INSTALL) and install
        return [step for step in steps if step]

    def to_dict(self) -> dict[str, Any]:
        """What `gymport doctor --json` prints."""
        return {
            "format_version": 1,
            "root": str(self.root),
            "launchers": [
                {
                    "path": one.path,
                    "status": one.status,
                    "ready": one.status == READY,
                    "needs": list(map(asdict, one.needs)),
                    "command": one.command,
                    "stack": one.stack.to_json(),
                    "trial": one.trial,
                }
                for one in self.launchers
            ],
            "unreadable": list(map(asdict, self.unreadable)),
            "pip": self.pip_command,
            "setup": self.setup_commands,
        }
