"""Errors that a user can mend. The command line prints them as one line and exits with 2."""

import difflib
import errno
import importlib
import importlib.util
from collections.abc import Iterable
from types import ModuleType

__all__ = ["MissingDependency", "UsageError", "WriteFailed"]

MAX_LISTED = 40
_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class UsageError(ValueError):
    """Bad input. The message names the cause and the fix."""


class MissingDependency(ImportError):
    """A module that is not installed, or that gymport does not provide."""


class WriteFailed(UsageError, OSError):
    """A file that could not be written, as on a full or read-only disk."""

    @classmethod
    def at(cls, path: object, cause: OSError) -> "WriteFailed":
        advice = "Make room there" if cause.errno in _FULL else "Check that you may write there"
        error = cls(f"Cannot write {path}: {cause.strerror}. {advice}, or choose another place.")
        error.errno = cause.errno
        return error


def unknown_name(kind: str, name: object, known: Iterable[str]) -> UsageError:
    """The error for a misspelt name, with the nearest known one or else a list of them."""
    names = list(known)
    nearest = difflib.get_close_matches(str(name), names, n=1)
    listed = ", ".join(names[:MAX_LISTED]) or "none"
    if len(names) > MAX_LISTED:
        listed += f" and {len(names) - MAX_LISTED} more"
    hint = f"Did you mean {nearest[0]!r}?" if nearest else f"Known: {listed}."
    return UsageError(f"Unknown {kind} {name!r}. {hint}")


def install_command(extra: str) -> str:
    """The command that installs an extra. pip would look gymport's own name up in an index."""
    return f"gymport doctor --install --extra {extra}"


def require(module: str, extra: str) -> ModuleType:
    """Import an optional framework, or say which extra brings it."""
    package = module.partition(".")[0]
    if importlib.util.find_spec(package) is None:
        message = f"{package} is not installed. Run: {install_command(extra)}"
        raise MissingDependency(message, name=package)
    return importlib.import_module(module)
