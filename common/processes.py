"""Ends a worker process when its parent is killed, even while the worker's env hangs.

The parent hands `lifeline()` to each worker that it starts, and the worker calls
`end_with_parent` with it before anything else.
"""

import ctypes
import os
import signal
import sys
import threading
import time

__all__ = ["end_with_parent", "lifeline"]

SECONDS_TO_TIDY_UP = 5
_SECONDS_BETWEEN_LOOKS = 0.25
_PR_SET_PDEATHSIG = 1


def lifeline() -> str:
    """Names this process for a worker that this thread starts. It fits on a command line."""
    thread = "main" if threading.current_thread() is threading.main_thread() else "other"
    return f"{os.getpid()}:{thread}"


def end_with_parent(line: str, tidy_up: bool = False) -> None:
    """Kill this process once the one that gave the lifeline has ended.

    With `tidy_up` it gets SIGTERM first, and a few seconds in which to act on that.
    """
    if sys.platform == "win32":
        return
    number, _, thread = line.partition(":")
    parent = int(number)
    is_child = os.getppid() == parent  # A fork server or a wrapper may stand in between.
    # The kernel also reaches a process that hangs in C code and holds the interpreter's lock. But
    # it acts when the parent's starting thread ends, so only the main thread will do.
    if sys.platform == "linux" and is_child and thread == "main" and not tidy_up:
        refused = ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        if not refused and os.getppid() == parent:
            return
    threading.Thread(target=_watch, args=(parent, is_child, tidy_up), daemon=True).start()


def _exists(process: int) -> bool:
    try:
        os.kill(process, 0)
    except OSError:
        return False
    return True


def _watch(parent: int, is_child: bool, tidy_up: bool) -> None:
    while os.getppid() == parent if is_child else _exists(parent):
        time.sleep(_SECONDS_BETWEEN_LOOKS)
    if tidy_up:
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(SECONDS_TO_TIDY_UP)
    os.kill(os.getpid(), signal.SIGKILL)
