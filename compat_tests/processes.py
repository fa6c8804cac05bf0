"""The processes that a test started, found through their parents and never by a search."""

import os
from contextlib import suppress
from pathlib import Path


def descendants(pid=None):
    """The ids of a process's children, of their children, and so on. The default is this one."""
    found = []
    with suppress(OSError):
        for thread in Path(f"/proc/{pid or os.getpid()}/task").iterdir():
            with suppress(OSError):
                for child in map(int, (thread / "children").read_text().split()):
                    found += [child, *descendants(child)]
    return found
