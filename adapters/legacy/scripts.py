"""Running an old script as `python` would, with the old module names in place."""

import importlib.util
import runpy
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path
from types import TracebackType

from . import settings
from .names import NotProvided
from .program import Program
from .providers import all_providers


def _prepare(program: Program) -> None:
    sys.path.insert(0, str(program.folder))
    settings.current.script_folder = str(program.folder)
    settings.current.uses_rllab = program.uses("rllab", "sandbox", "gym_env", "env_utils")
    for provider in all_providers():
        provider.prepare(program)
    settings.pass_on()
    importlib.invalidate_caches()


def _from_the_script(frames: TracebackType | None) -> TracebackType | None:
    while frames is not None and frames.tb_frame.f_globals.get("__name__") in (__name__, "runpy"):
        frames = frames.tb_next
    return frames


def _where(error: BaseException) -> str:
    """The last line of the user's own code that led to the error."""
    places = [
        f" ({Path(frame.f_code.co_filename).name}, line {line})"
        for frame, line in traceback.walk_tb(_from_the_script(error.__traceback__))
        if frame.f_globals.get("__name__", "").partition(".")[0]
        not in ("gymport", "gymnasium", *sys.stdlib_module_names)
    ]
    return places[-1] if places else ""


def _exit_status(code: object) -> int:
    if code is None or isinstance(code, int):
        return code or 0
    print(code, file=sys.stderr)
    return 1


def _run(target: str, as_module: bool) -> None:
    if not as_module:
        runpy.run_path(target, run_name="__main__")
    elif importlib.util.find_spec(target.partition(".")[0]) and importlib.util.find_spec(target):
        runpy.run_module(target, run_name="__main__", alter_sys=True)
    else:
        from gymport.envs.errors import UsageError

        raise UsageError(f"There is no module {target}. Run this from the project's root.")


def run_script(target: str, arguments: Sequence[str], as_module: bool = False) -> int:
    """Run a file or module as `__main__`, and return its exit status.

    The script's own exception is printed with its traceback. gymport's refusals are raised.
    """
    earlier = sys.argv, list(sys.path)
    sys.argv = [target, *arguments]
    try:
        _prepare(Program(target, sys.path, as_module))
        _run(target, as_module)
    except SystemExit as stop:
        return _exit_status(stop.code)
    except Exception as error:
        from gymport.envs.errors import MissingDependency, UsageError

        if isinstance(error, UsageError | MissingDependency | NotProvided):
            raise UsageError(f"{error}{_where(error)}") from error
        frames = _from_the_script(error.__traceback__)
        sys.excepthook(type(error), error.with_traceback(frames), frames)
        return 1
    finally:
        sys.argv, sys.path[:] = earlier
    return 0
