"""The number of ops that version 1.15 would have built so far, from which it took an op's seed."""

import contextlib
import weakref
from collections.abc import Iterator
from typing import Any

from tensorflow.python.framework import ops

_differences: weakref.WeakKeyDictionary[Any, int] = weakref.WeakKeyDictionary()


def op_count() -> int:
    graph = ops.get_default_graph()
    return graph.version + _differences.get(graph, 0)


def count_more(number: int) -> None:
    """Note that 1.15 built this many more ops here. It is negative where it built fewer."""
    graph = ops.get_default_graph()
    _differences[graph] = _differences.get(graph, 0) + number


@contextlib.contextmanager
def counted_as(number: int) -> Iterator[None]:
    """Whatever is built inside took this many ops in 1.15."""
    before = op_count()
    yield
    count_more(before + number - op_count())
