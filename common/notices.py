"""Remarks to the person who runs a program. They go to standard error, apart from its results."""

import contextlib
import functools
import os
import sys

#: It names a file to which the processes of a run add their remarks, for the run's record.
COPY_VARIABLE = "GYMPORT_NOTICES"
#: The remarks of this process.
said: list[str] = []


def remark(text: str) -> None:
    print(f"gymport: {text}", file=sys.stderr, flush=True)
    said.append(text)
    if copy := os.environ.get(COPY_VARIABLE):
        with contextlib.suppress(OSError), open(copy, "ab") as file:
            file.write(f"{text}\n".encode(errors="replace"))


@functools.cache
def notice(text: str) -> None:
    """Print a remark, once in each process."""
    remark(text)
