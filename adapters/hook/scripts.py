"""Running an old script as `python` would, with the old module names in place."""

import builtins
import importlib.util
import runpy
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path
from types import FrameType, ModuleType, TracebackType
from typing import Any

from gymport.common.errors import MissingDependency, UsageError
from gymport.common.notices import remark

from . import activation, failures, project_packages
from .compiling import compile_source
from .notebooks.reading import is_notebook, read_notebook
from .old_module import NotProvided
from .reading.program import Program

_RUNNERS = ("gymport", "runpy", "ast", "IPython", "decorator")


def prepare_script(program: Program) -> None:
    from .preparation import prepare  # A task's process loads this file, and reads nothing.

    project_packages.put_on_path(program.place, activation.patches())
    sys.path.insert(0, str(program.folder))
    prepare(program)


def _package(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


def _from_the_script(frames: TracebackType | None) -> TracebackType | None:
    while frames is not None and _package(frames.tb_frame) in _RUNNERS:
        frames = frames.tb_next
    return frames


def _where(error: BaseException) -> str:
    """The last line of the user's own code that led to the error."""
    places = [
        f" ({Path(frame.f_code.co_filename).name}, line {line})"
        for frame, line in traceback.walk_tb(_from_the_script(error.__traceback__))
        if _package(frame) not in (*_RUNNERS, "gymnasium", *sys.stdlib_module_names)
        and "__provider__" not in frame.f_globals
    ]
    return places[-1] if places else ""


def _exit_status(code: object) -> int:
    if code is None or isinstance(code, int):
        return code or 0
    print(code, file=sys.stderr)
    return 1


def _module_spec(name: str) -> Any:
    spec = importlib.util.find_spec(name.partition(".")[0]) and importlib.util.find_spec(name)
    if spec is None:
        raise UsageError(f"There is no module {name}. Run this from the project's root.")
    is_package = spec.submodule_search_locations is not None
    return _module_spec(f"{name}.__main__") if is_package else spec


def run_as_main(target: str, as_module: bool = False) -> None:
    """Run a file or module as `__main__`, which it then stays. runpy would take that back."""
    main = ModuleType("__main__")
    vars(main)["__builtins__"] = builtins
    if as_module:
        spec = main.__spec__ = _module_spec(target)
        main.__package__, main.__loader__ = spec.parent, spec.loader
        main.__file__ = sys.argv[0] = spec.origin
        code = spec.loader.get_code(spec.name)
    elif target.endswith((".pyc", ".pyz", ".zip")):
        runpy.run_path(target, run_name="__main__")
        return
    elif is_notebook(target):
        notebook = read_notebook(target)  # It says what to install, if IPython is missing.
        from .notebooks.running import run_notebook

        run_notebook(notebook, Path(target).absolute(), main, activation.patches())
        return
    else:
        main.__file__ = str(Path(target).absolute())
        code = compile_source(Path(target).read_bytes(), target)
    sys.modules["__main__"] = main
    exec(code, vars(main))


def run_script(
    target: str, arguments: Sequence[str], as_module: bool = False, ends_process: bool = False
) -> int:
    """Run a file or module as `__main__`, and return its exit status.

    The script's own exception is printed with its traceback. gymport's refusals are raised. With
    `ends_process`, its module, arguments and search path stay for its threads and exit handlers.
    """
    earlier = sys.argv, list(sys.path), sys.modules["__main__"]
    sys.argv = [target, *arguments]
    try:
        with failures.collecting() as failed:
            status = _run(Program(target, sys.path, as_module), ends_process)
    finally:
        if not ends_process:
            sys.argv, sys.path[:], sys.modules["__main__"] = earlier
    if len(failed) > 1:
        remark(f"{len(failed)} experiments failed.")
    return status or int(bool(failed))


def _run(program: Program, ends_process: bool) -> int:
    try:
        prepare_script(program)
        run_as_main(program.target, program.as_module)
    except SystemExit as stop:
        return _exit_status(stop.code)
    except KeyboardInterrupt as interrupt:
        if ends_process:
            sys.last_value = interrupt  # As under python, where exit handlers can look at it.
        raise
    except Exception as error:
        if isinstance(error, UsageError | MissingDependency | NotProvided):
            raise UsageError(f"{error}{_where(error)}") from error
        print_traceback(error)
        return 1
    return 0


def print_traceback(error: BaseException) -> None:
    """Report an error as Python would, from the script's own first line on."""
    frames = _from_the_script(error.__traceback__)
    sys.excepthook(type(error), error.with_traceback(frames), frames)
