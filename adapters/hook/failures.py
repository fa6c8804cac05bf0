"""Failures that a program carries on after, and that `gymport run` still ends with."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from gymport.common.notices import remark

# By process, since a forked one never returns to `gymport run`.
_collections: dict[int, list[Exception]] = {}


@contextmanager
def collecting() -> Iterator[list[Exception]]:
    try:
        yield _collections.setdefault(os.getpid(), [])
    finally:
        _collections.pop(os.getpid(), None)


def carry_on_after(error: Exception) -> None:
    """Note the error for the exit status. Outside `gymport run` nothing would, so it is raised."""
    if os.getpid() not in _collections:
        raise error
    _collections[os.getpid()].append(error)
    remark(str(error))
