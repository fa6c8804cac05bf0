"""The code of a notebook, read without running it."""

import ast
import bisect
import itertools
import os
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gymport.common.errors import UsageError, require

from . import installs

EXTRA = "notebook"
MAX_BYTES = 200_000_000

SHELL_MAGICS = ("bash", "sh", "shell", "system", "script")
# The body of such a cell is the notebook's own Python.
_WRAPPER = re.compile(r"\s*%%((?:time|capture|prun)\b.*)\n")
# How IPython spells a magic or a shell command in Python. It always takes one line.
_IPYTHON_CALL = re.compile(
    r"^([ \t]*(?:[^'\"#\n]*=\s*)?)get_ipython\(\)\.(\w+)\((['\"].*['\"])\)$", re.M
)
_FUTURE = re.compile(r"^from __future__ import (\([^)]*\)|[\w ,]+)", re.M)


@dataclass(frozen=True)
class Cell:
    #: Its place among the code cells, from 1.
    number: int
    #: Python, in which a magic is a call of `get_ipython()`. It ends with a line break.
    code: str
    #: The cell magic that runs the code, such as "time".
    wrapper: str = ""


@dataclass(frozen=True)
class Notebook:
    cells: tuple[Cell, ...]
    #: The release of Python that last ran it.
    python: str | None

    @property
    def script(self) -> str:
        """The cells as one script for any Python, which needs no IPython for its magics."""
        code = _IPYTHON_CALL.sub(_plain_statement, "".join(cell.code for cell in self.cells))
        names = re.findall(r"\w+", " ".join(_FUTURE.findall(code)))
        code = _FUTURE.sub(lambda found: "pass" + "\n" * found[0].count("\n"), code)
        start = [f"from __future__ import {name}" for name in dict.fromkeys(names)]
        return "; ".join([*start, "display = lambda *values, **options: None"]) + f"\n{code}"

    def place(self, line: int) -> str:
        """Where a line of `script` stands in the notebook."""
        starts = list(itertools.accumulate((x.code.count("\n") for x in self.cells), initial=2))
        index = max(bisect.bisect(starts[:-1], line) - 1, 0)
        return f"cell {self.cells[index].number}, line {max(line - starts[index] + 1, 1)}"

    @property
    def shell_script(self) -> str:
        """The shell commands in its cells, among which are those that install its packages."""
        calls = (x for cell in self.cells for x in _IPYTHON_CALL.finditer(cell.code))
        return "\n".join(x for call in calls for x in _commands(call[2], _arguments(call)))


def is_notebook(path: str | os.PathLike[str]) -> bool:
    return Path(path).suffix.lower() == ".ipynb"


def read_notebook(path: str | os.PathLike[str]) -> Notebook:
    """Read a notebook of any format version. It has at least one cell with code."""
    require("IPython", EXTRA)
    from IPython.core.inputtransformer2 import TransformerManager

    content, transformer, cells = _content(Path(path)), TransformerManager(), []
    kernel, language = (content.metadata.get(x, {}) for x in ("kernelspec", "language_info"))
    name = str(language.get("name") or kernel.get("language") or "python")
    if not name.lower().startswith("python"):
        raise UsageError(f"{path} is a notebook in {name}. gymport runs only Python.")
    if odd := {str(x.get("cell_type")) for x in content.cells} - {"code", "markdown", "raw"}:
        raise UsageError(f"{path} has a cell of the unknown type {min(odd)!r}. Mend it in Jupyter.")
    sources = (x.get("source", "") for x in content.cells if x.get("cell_type") == "code")
    for number, source in enumerate(sources, 1):
        # IPython drops the empty lines at the top, and the others would get the wrong numbers.
        text = "".join(f"{line}\n" for line in re.split(r"\r\n?|\n", source))
        wrapper = _WRAPPER.match(text)
        body = text[wrapper.end() :] if wrapper else text
        above = text.count("\n") - re.sub(r"^\s*\n", "", body).count("\n")
        if body.strip():
            code = "\n" * above + transformer.transform_cell(body)
            cells.append(Cell(number, code, wrapper[1] if wrapper else ""))
    if not cells:
        raise UsageError(f"{path} has no cell with code.")
    is_python2 = kernel.get("name") == "python2"
    return Notebook(tuple(cells), language.get("version") or ("2.7" if is_python2 else None))


def _content(path: Path) -> Any:
    nbformat = require("nbformat", EXTRA)
    if path.stat().st_size > MAX_BYTES:
        raise UsageError(f"{path} has over {MAX_BYTES // 10**6} MB. Clear its outputs in Jupyter.")
    data = path.read_bytes()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Cells of old notebooks have no ids.
            # `nbformat.read` would also check the outputs, which do not matter here.
            return nbformat.convert(nbformat.reader.reads(data), nbformat.current_nbformat)
    except (ValueError, TypeError, LookupError, AttributeError, nbformat.ValidationError) as error:
        reason = str(error.__cause__ or error).partition("\n")[0][:200]
        raise UsageError(
            f"{path} is not a whole notebook ({reason}). Get it again as the raw .ipynb file, "
            "or save it from Jupyter."
        ) from error


def _arguments(call: re.Match[str]) -> list[str]:
    try:
        return list(map(str, ast.literal_eval(f"[{call[3]}]")))
    except (SyntaxError, ValueError):  # The notebook itself calls `get_ipython()`.
        return []


def _commands(method: str, arguments: list[str]) -> Iterator[str]:
    match method, arguments:
        case "system" | "getoutput", [command]:
            yield command
        case "run_line_magic", [name, line] if name in installs.MAGICS:
            yield installs.shell_command(name, line)
        case "run_cell_magic", [name, _, body] if name in SHELL_MAGICS:
            yield body


def _plain_statement(call: re.Match[str]) -> str:
    """What does the same without IPython, for the magics that change what a program does."""
    start, system = call[1], "__import__('os')"
    match call[2], _arguments(call):
        case "run_line_magic", ["time", statement]:
            return start + statement
        case "run_line_magic", ["cd", folder]:
            return f"{start}{system}.chdir({folder.strip(chr(34) + chr(39))!r})"
        case "run_line_magic", ["env", text] if found := re.fullmatch(r"(\w+)[ =]+(.*)", text):
            return f"{start}{system}.environ[{found[1]!r}] = {found[2]!r}"
        case "run_line_magic", ["pylab", _] if not start:
            return "from pylab import *; import numpy as np, matplotlib.pyplot as plt"
        case "system", [command] if not installs.installs(command):
            return f"{start}{system}.system({command!r})"
    return f"{start}None"
