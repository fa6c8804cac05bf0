"""Tells gymport's own failures, which get one line, from the errors of the user's code."""

import sys
import traceback

from gymport.common.errors import MissingDependency, UsageError

# Libraries that gymport reads and writes its files with.
_PLUMBING = {"PIL", "click", "filelock", "joblib", "matplotlib", "numpy", "torch", "tqdm"}


def is_ours(error: BaseException) -> bool:
    """Whether gymport's code raised it, or made the call into a library that did."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    for frame in reversed(frames):
        module = frame.f_globals.get("__name__", "")
        if module.startswith("gymport.adapters.hook.rewriting."):
            continue  # It makes calls such as `open` on behalf of the user's line.
        package = module.partition(".")[0]
        if package not in _PLUMBING and package not in sys.stdlib_module_names:
            return package == "gymport"
    return False


def one_line(error: Exception) -> str | None:
    """What to say in place of a traceback, or None for an error that should show its own."""
    # Imported late, so that --help needs no Gymnasium.
    from gymnasium.error import DependencyNotInstalled

    if isinstance(error, UsageError | MissingDependency | DependencyNotInstalled):
        return str(error)
    if isinstance(error, OSError) and error.strerror and is_ours(error):
        return f"Cannot use {error.filename or 'the output'}: {error.strerror}."
    return None
