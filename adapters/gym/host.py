"""Finds the gym whose classes old code expects: the installed one, or else the stand-in."""

import functools
import importlib
import importlib.util
import sys
from types import SimpleNamespace
from typing import Any


def host_gym() -> Any:
    if "gym" in sys.modules or importlib.util.find_spec("gym") is not None:
        gym = importlib.import_module("gym")
        if hasattr(gym, "Env"):  # Any folder named gym imports, as an empty package.
            importlib.import_module("gym.spaces")
            return gym
    from .standin import core, spaces

    return SimpleNamespace(
        **{name: getattr(core, name) for name in core.__all__}, Space=spaces.Space, spaces=spaces
    )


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
