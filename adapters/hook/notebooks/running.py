"""Runs the cells of a notebook in order, as Jupyter would, and stops at the first error."""

import ast
import functools
import linecache
import os
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from IPython.core.error import UsageError as MagicError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from gymport.common.errors import UsageError
from gymport.common.notices import remark

from .. import compiling
from ..patches import Patches
from . import installs, live
from .pictures import PictureFiles
from .reading import SHELL_MAGICS, Cell, Notebook

_INLINE_FIGURES = "module://matplotlib_inline.backend_inline"


class _Shell(InteractiveShell):
    def init_virtualenv(self) -> None:
        """IPython would put the packages of an activated venv before this Python's own."""

    def enable_gui(self, gui: str | None = None) -> None:
        """No window opens, so none needs an event loop."""

    def enable_matplotlib(self, gui: str | None = None) -> Any:
        return super().enable_matplotlib("inline")

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        """A magic such as `%run` prints an error and goes on. Here it has to end the run."""
        if (error := sys.exc_info()[1]) is not None:
            raise error

    def system(self, command: str) -> None:
        if not _is_skipped(command):
            done = subprocess.run(self.var_expand(command, depth=1), shell=True)
            self.user_ns["_exit_code"] = done.returncode

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        return super().getoutput("exit" if _is_skipped(cmd) else cmd, split, depth + 1)


def _skip(command: str) -> None:
    remark(f"skipped `{command.strip()}`. gymport doctor --install installs what a notebook needs.")


def _is_skipped(command: str) -> bool:
    if does_install := installs.installs(command):
        _skip(command)
    return does_install


def _without_installs(run: Callable[[str, str], Any], line: str, cell: str) -> Any:
    lines = cell.replace("\\\n", " ").splitlines()
    return run(line, "".join(":\n" if _is_skipped(one) else f"{one}\n" for one in lines))


@contextmanager
def _shell(main: ModuleType) -> Iterator[_Shell]:
    """A shell that reads nothing from the user's IPython folder, and leaves nothing there."""
    config = Config({"HistoryManager": {"enabled": False}})
    with tempfile.TemporaryDirectory(prefix="gymport-") as folder:
        shell = _Shell.instance(
            ipython_dir=folder, user_module=main, config=config, display_pub_class=PictureFiles
        )
    register = shell.register_magic_function
    for name in installs.MAGICS:
        register(lambda line, name=name: _skip(f"%{name} {line}"), "line", name)
    register(lambda line: remark(f"skipped `%tensorboard {line}`."), "line", "tensorboard")
    for name in SHELL_MAGICS:
        run = shell.find_cell_magic(name) or shell.find_cell_magic("bash")  # %%shell is Colab's.
        register(functools.partial(_without_installs, run), "cell", name)
    shell.extension_manager.loaded |= {"gymport", "tensorboard"}
    try:
        with shell.builtin_trap:
            yield shell
    finally:
        _Shell.clear_instance()


def run_notebook(notebook: Notebook, path: Path, main: ModuleType, patches: Patches) -> None:
    """Run it in the namespace of `main`, and in its own folder."""
    os.chdir(path.parent)
    os.environ["MPLBACKEND"] = _INLINE_FIGURES
    # Before Python 3.13, the usual hook looks for a traceback's lines only in files.
    patches.replace(sys, "excepthook", traceback.print_exception)
    with _shell(main) as shell:
        if "matplotlib" in sys.modules:  # It has read the variable already.
            shell.enable_matplotlib()
        live.follow_shell(patches)
        for cell in notebook.cells:
            shell.display_pub.start_cell(path, cell.number)
            try:
                _run_cell(shell, cell, f"{path}, cell {cell.number}")
            except MagicError as error:
                raise UsageError(str(error)) from error
            finally:
                shell.events.trigger("post_execute")  # This shows the cell's figures.


def _run_cell(shell: _Shell, cell: Cell, name: str) -> None:
    linecache.cache[name] = len(cell.code), None, cell.code.splitlines(keepends=True), name
    tree = shell.compile.ast_parse(compiling.edited(cell.code.encode(), name).decode(), name)
    is_shown = tree.body and isinstance(tree.body[-1], ast.Expr)
    last = tree.body.pop().value if is_shown else ast.Constant(None, lineno=1, col_offset=0)
    statements = shell.compile(tree, name, "exec")
    result = shell.compile(ast.Expression(last), name, "eval")

    def run() -> None:
        exec(statements, shell.user_ns)
        if (value := eval(result, shell.user_ns)) is not None:
            shell.user_ns["_"] = value
            if not cell.code.rstrip().endswith(";"):
                shell.display_pub.publish(shell.display_formatter.format(value)[0])

    if cell.wrapper:
        _run_under_magic(shell, cell.wrapper, run)
    else:
        run()


def _run_under_magic(shell: _Shell, wrapper: str, run: Callable[[], None]) -> None:
    """An error passes the magic by, which would swallow it or add its own frames."""
    errors = []

    def run_and_keep_error() -> None:
        try:
            run()
        except BaseException as error:
            errors.append(error)

    magic, _, line = wrapper.partition(" ")
    shell.user_ns["_gymport_cell"] = run_and_keep_error
    shell.run_cell_magic(magic, line, "_gymport_cell()")
    if errors:
        raise errors[0]
