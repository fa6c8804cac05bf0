"""The date of a file's last commit.

A repository's settings can name programs for git to start. So git is given a new, empty repository
with nothing of the project's but its objects.
"""

import contextlib
import os
import re
import shutil
import subprocess
import tempfile
from datetime import date, datetime, timezone
from pathlib import Path

_SECONDS = 30


def last_commit(file: Path, root: Path) -> date | None:
    """None without git or a repository at `root`, and for a file that was never committed."""
    if not (root / ".git").exists():
        return None
    with contextlib.suppress(OSError, ValueError, subprocess.SubprocessError):
        own, shared = _folders(root / ".git")
        with tempfile.TemporaryDirectory() as empty:
            Path(empty, "refs").mkdir()
            Path(empty, "HEAD").write_text(_head(own, shared))
            if (shared / "shallow").is_file():
                shutil.copyfile(shared / "shallow", Path(empty, "shallow"))
            variables = {name: x for name, x in os.environ.items() if not name.startswith("GIT_")}
            variables |= {
                "GIT_DIR": empty,
                "GIT_OBJECT_DIRECTORY": str(shared / "objects"),
                "GIT_CONFIG_GLOBAL": os.devnull,
                "GIT_CONFIG_NOSYSTEM": "1",
                "GIT_LITERAL_PATHSPECS": "1",
            }
            path = file.relative_to(root).as_posix()
            found = subprocess.run(
                ["git", "rev-list", "-1", "--timestamp", "HEAD", "--", path],
                cwd=empty,
                env=variables,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_SECONDS,
            )
        return datetime.fromtimestamp(int(found.stdout.partition(b" ")[0]), timezone.utc).date()
    return None


def _folders(git: Path) -> tuple[Path, Path]:
    """The folder with HEAD, and the one with the objects. They differ for a linked work tree."""
    own = git.parent / _text(git).removeprefix("gitdir:").strip() if git.is_file() else git
    return own.resolve(), (own / _text(own / "commondir")).resolve()


def _head(own: Path, shared: Path) -> str:
    head = _text(own / "HEAD")
    if head.startswith("ref:"):
        name = head.removeprefix("ref:").strip()
        packed = re.search(rf"^(\w+) {re.escape(name)}$", _text(shared / "packed-refs"), re.M)
        head = _text(shared / name) or (packed[1] if packed else "")
    if not re.fullmatch("[0-9a-f]{40}", head):
        raise ValueError("HEAD names no commit")
    return head


def _text(file: Path) -> str:
    return os.fsdecode(file.read_bytes()).strip() if file.is_file() else ""
