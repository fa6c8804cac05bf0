"""Classes whose base is one of gym's, which is known only at run time."""

import functools
from typing import Any


class Hosted:
    """A class that also derives from one of gym's, which is known only at run time."""

    _parts: tuple[type, type]

    @classmethod
    def on(cls, base: type) -> Any:
        return _combine(cls, base)  # type: ignore[arg-type]

    def __reduce__(self) -> tuple[Any, ...]:
        return _blank, self._parts, dict(vars(self))

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)


@functools.cache
def _combine(ours: type, base: type) -> type:
    return type(
        ours.__name__, (ours, base), {"__module__": ours.__module__, "_parts": (ours, base)}
    )


def _blank(ours: type, base: type) -> Any:
    combined: Any = _combine(ours, base)
    return combined.__new__(combined)
