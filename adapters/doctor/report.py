"""What `gymport doctor` finds."""

import os
import shlex
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

READY, NEEDS_SETUP, BLOCKED = "ready", "needs setup", "blocked"
RLLAB_ADDRESS = "https://github.com/rll/rllab"

TO_INSTALL = ("extra", "package", "clone")
# Its own requirements name an old gym that no longer installs.
_ALONE = ("stable-baselines",)
_OBSTACLES = ("file", "module", "syntax", "unsupported")


@dataclass(frozen=True)
class Need:
    """One thing that stands between a launcher and its first row.

    The commands of the report supply the kinds "extra", "package", "clone" and "flag". Nothing
    supplies a missing "file" or "module", a "syntax" error, or what is "unsupported". "arguments"
    are the user's to give, and a "note" stops nothing. `place` is the line that asks for it.
    """

    kind: str
    name: str
    reason: str
    place: str = ""


@dataclass
class Launcher:
    """A script that starts an experiment. `path` and `search_path` start at the project's root."""

    path: str
    needs: list[Need]
    search_path: list[str]
    arguments: list[str]
    trial: dict[str, Any] | None = None

    def named(self, *kinds: str) -> list[str]:
        """The names of its needs of these kinds."""
        return [need.name for need in self.needs if need.kind in kinds]

    @property
    def status(self) -> str:
        """One of "ready", "needs setup" and "blocked"."""
        if self.named(*_OBSTACLES):
            return BLOCKED
        return NEEDS_SETUP if self.named(*TO_INSTALL, "flag") else READY

    @property
    def command(self) -> str:
        """The shell command that runs it from the project's root."""
        path = os.pathsep.join(self.search_path)
        prefix = f"PYTHONPATH={shlex.quote(path)} " if path else ""
        return f"{prefix}gymport run {shlex.join(self.arguments)}"


@dataclass
class Report:
    """The launchers of a project, and the files in it that do not parse."""

    root: Path
    launchers: list[Launcher]
    unreadable: list[Need] = field(default_factory=list)

    def _wanted(self, kind: str) -> list[str]:
        runnable = (one for one in self.launchers if one.status != BLOCKED)
        return sorted({name for launcher in runnable for name in launcher.named(kind)})

    @property
    def pip_command(self) -> str | None:
        """One line that installs what all the launchers need, apart from the blocked ones."""
        extras = ",".join(self._wanted("extra"))
        wanted = [f"gymport[{extras}]"] * bool(extras) + [
            x for x in self._wanted("package") if x not in _ALONE
        ]
        return shlex.join(["pip", "install", *wanted]) if wanted else None

    @property
    def setup_commands(self) -> list[str]:
        """The shell commands to run first, in the project's root."""
        clones = (shlex.join(["git", "clone", RLLAB_ADDRESS, x]) for x in self._wanted("clone"))
        alone = (f"pip install --no-deps {x}" for x in self._wanted("package") if x in _ALONE)
        return [*clones, *alone, *filter(None, [self.pip_command])]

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
                    "trial": one.trial,
                }
                for one in self.launchers
            ],
            "unreadable": list(map(asdict, self.unreadable)),
            "pip": self.pip_command,
            "setup": self.setup_commands,
        }
