"""Remarks to the person who runs a program. They go to standard error, apart from its results."""

import functools
import sys


def remark(text: str) -> None:
    print(f"gymport: {text}", file=sys.stderr, flush=True)


@functools.cache
def notice(text: str) -> None:
    """Print a remark, once in each process."""
    remark(text)
