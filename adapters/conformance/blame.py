"""Says whose fault an exception is, and which of the user's lines led to it."""

import dataclasses
import re
import traceback
from pathlib import Path
from types import FrameType

import gymnasium

from gymport import common
from gymport.common.errors import MissingDependency, UsageError

from ..hook.old_module import NotProvided
from ..hook.real_modules import is_library, owner_of
from .report import GYMPORT, Failure, Fault

#: Something that this machine or gymport lacks, which is no fault of the env.
LACKS = (
    MissingDependency,
    ModuleNotFoundError,
    NotProvided,
    gymnasium.error.DependencyNotInstalled,
)

REPORT_IT = "The env is not at fault: it plays well without gymport's adapters. Please report this."

_OURS = Path(__file__).parents[1], Path(common.__file__).parent
# What stands between the checks and an env, or what the checks call themselves.
_PLUMBING = {"cloudpickle", "gym", "gymnasium", "numpy", "pettingzoo", "shimmy"}
_STOCK_ENVS = tuple(
    f"{library}.envs.{family}"
    for library in ("gym", "gymnasium")
    for family in ("box2d", "classic_control", "mujoco", "toy_text")
)


def _module(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def _package(frame: FrameType) -> str:
    return _module(frame).partition(".")[0]


def _is_installed(frame: FrameType) -> bool:
    """A compiled extension names a source file that is not there."""
    file = Path(frame.f_code.co_filename)
    return is_library(file) or not (file.is_file() or _module(frame) == "__main__")


def _may_be_the_envs(frame: FrameType) -> bool:
    file = Path(frame.f_code.co_filename)
    if any(map(file.is_relative_to, _OURS)) or owner_of(file) == "python":
        return False
    return _package(frame) not in _PLUMBING or _module(frame).startswith(_STOCK_ENVS)


def _line(file: str, number: int | None) -> str:
    return f"{Path(file).name}, line {number}"


def envs_line(error: BaseException) -> str | None:
    """The last line of the env's own code on the way to the error, or None if none was running.

    That code is the user's files. For an installed env, it is the package that was called first.
    """
    if isinstance(error, SyntaxError) and error.filename:
        return _line(error.filename, error.lineno)
    frames = [one for one in traceback.walk_tb(error.__traceback__) if _may_be_the_envs(one[0])]
    own = [one for one in frames if not _is_installed(one[0])]
    own = own or [one for one in frames if _package(one[0]) == _package(frames[0][0])]
    if own:
        frame, number = own[-1]
        return _line(frame.f_code.co_filename, number)
    # gym.make raises an error anew, to add the arguments to its message.
    earlier = error.__cause__ or error.__context__
    return None if earlier is None else envs_line(earlier)


def described(error: BaseException) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({_line(frame.filename, frame.lineno)})"


def raise_if_lacking(target: str, failure: Failure) -> None:
    """Stop the checks if the env cannot run here for want of a package."""
    error = failure.error
    if isinstance(error, MissingDependency):
        raise error from None
    if isinstance(error, NotProvided):
        raise MissingDependency(f"{error} ({envs_line(error) or target})") from error
    if isinstance(error, LACKS):
        raise MissingDependency(f"{target} needs a package: {error}") from error


def cannot_draw_here(error: BaseException | None) -> bool:
    """Whether drawing failed for want of a package, of a screen or of OpenGL."""
    of_pyglet = type(error).__module__.startswith("pyglet.")
    return of_pyglet or isinstance(error, (*LACKS, ImportError))


def is_emulators_limit(error: BaseException | None) -> bool:
    """Whether stable-retro refused a second emulator, or to have one pickled."""
    return re.search(r"multiple emulator|pickle .*(GameData|RetroEmulator)", str(error)) is not None


def explained(failure: Failure, directly: bool) -> Fault:
    """The fault, with the fix and the blame that follow from its exception if it has one.

    `directly` says that no adapter took part.
    """
    fault, error = failure.fault, failure.error
    if error is None:
        return fault
    if line := envs_line(error):
        fix = f"Mend the code that raises, in {line}. The same seed brings it back."
    elif fault.fix:
        return fault
    elif directly or isinstance(error, UsageError | NotImplementedError):
        fix = "None of the env's lines was running. Mend what it declares or returns, as that says."
    else:
        return dataclasses.replace(fault, fix=REPORT_IT, blame=GYMPORT)
    return dataclasses.replace(fault, fix=fix)
