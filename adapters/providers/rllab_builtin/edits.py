"""Keeps the built-in rllab from taking the place of code that a project has changed.

`stock.txt` describes the last commit of rll/rllab, whose numbers the built-in rllab gives.
"""

import functools
import hashlib
from pathlib import Path
from typing import NamedTuple

from gymport.common.errors import UsageError

from ...hook import rllab_choice, settings
from ...hook.rllab_choice import AUTO, INSTALL_COMMAND, holds_rllab
from ...rllab.api.project_copy import replaced_file, rllab_copy


class Stock(NamedTuple):
    digest: str
    imports: list[str]


@functools.cache
def stock() -> dict[str, Stock]:
    lines = Path(__file__).with_name("stock.txt").read_text("utf-8").splitlines()
    rows = (line.split() for line in lines if not line.startswith("#"))
    return {module: Stock(digest, imports) for module, digest, *imports in rows}


def digest(source: bytes) -> str:
    """Line ends, empty lines and lines of comment make no difference."""
    lines = (line.rstrip() for line in source.removeprefix(b"\xef\xbb\xbf").splitlines())
    code = (line for line in lines if line and not line.lstrip().startswith(b"#"))
    return hashlib.sha256(b"\n".join(code)).hexdigest()[:12]


def edited_file(name: str) -> Path | None:
    """The project's file for a module or model, if it differs and the user has not set it aside."""
    is_open = settings.current.rllab == AUTO or settings.current.rllab_was_auto
    folder = rllab_copy() if is_open and name in stock() else None
    if folder is None:
        return None
    file = folder.parent / name if "/" in name else replaced_file(name)
    content = file.read_bytes() if file and file.is_file() else b""
    # An empty `__init__.py` only holds modules.
    return file if content.strip() and digest(content) != stock()[name].digest else None


def runs_as_edited(module: str) -> bool:
    """A project that holds only some modules of rllab gets those."""
    return edited_file(module) is not None and not holds_rllab(_root())


def check_unedited(module: str) -> None:
    """Refuse a built-in module if the project has changed it, or one that it stood on."""
    reached = [module] if module in stock() else []
    for name in reached:  # The list grows as it is walked.
        if file := edited_file(name):
            raise UsageError(_refusal(module, file))
        reached += [x for x in stock()[name].imports if x not in reached]


def _root() -> Path:
    return Path(str(rllab_copy())).parent


def _refusal(wanted: str, file: Path) -> str:
    root = _root()
    steps = [] if rllab_choice.has_extra() else [f"run `{INSTALL_COMMAND}`"]
    if not holds_rllab(root):
        steps.append("give --rllab a clone of https://github.com/rll/rllab for the other modules")
    return (
        f"{file} differs from stock rllab's, and the built-in {wanted} would ignore that. "
        f"To run the project's own code, {' and '.join(steps) or f'give --rllab {root}'}."
    )
