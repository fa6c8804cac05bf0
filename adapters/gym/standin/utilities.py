"""The small helpers of `gym.utils`, which old envs borrowed."""

import atexit
import contextlib
import itertools
import sys
import weakref
from collections.abc import Iterator
from typing import IO, Any, NoReturn

from gymport.common.files import replacing

from ..errors import Error


class Closer:
    """Closes, at exit, whatever is registered and still alive."""

    def __init__(self, atexit_register: bool = True) -> None:
        self.closeables: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()
        self._numbers = itertools.count()
        if atexit_register:
            atexit.register(self.close)

    def register(self, closeable: Any) -> int:
        number = next(self._numbers)
        self.closeables[number] = closeable
        return number

    def unregister(self, id: int) -> None:
        self.closeables.pop(id, None)

    def close(self) -> None:
        for closeable in list(self.closeables.values()):
            closeable.close()


@contextlib.contextmanager
def atomic_write(filepath: Any, binary: bool = False, fsync: bool = False) -> Iterator[IO[Any]]:
    with replacing(filepath) as draft, draft.open("wb" if binary else "w") as file:
        yield file


def reraise(prefix: str | None = None, suffix: str | None = None) -> NoReturn:
    """Raise the exception that is being handled again, with advice around its message."""
    error: Any = sys.exc_info()[1]
    raise Error(" ".join(filter(None, [prefix, str(error), suffix]))) from error


def describe_for_scoreboard(*args: Any, **kwargs: Any) -> None:
    """Early packages described their envs for gym's website as they loaded. That has closed."""
