"""Opening a whole snapshot. A part whose code is gone does not keep the rest from loading."""

import io
import pickle
from typing import Any, NoReturn

import numpy as np

from gymport.envs.errors import MissingDependency

from ....common.notices import notice
from .graph_names import counterpart
from .reading import SnapshotUnpickler


class Unavailable:
    """Takes the place of a part that could not be rebuilt. Using it raises the reason."""

    def __init__(self, reason: str) -> None:
        self._reason = reason

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise _PartMissing(self._reason)

    __call__ = _refuse

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("__") or name == "_reason":
            raise AttributeError(name)
        self._refuse()

    def __repr__(self) -> str:
        return f"<{self._reason}>"


class _PartMissing(MissingDependency):
    pass


def _unavailable(name: str, error: Exception) -> Unavailable:
    if isinstance(error, _PartMissing):
        return Unavailable(str(error))
    reason = f"The snapshot's {name} cannot be rebuilt: {error}"
    notice(f"{reason} (the rest of the snapshot is loaded)")
    return Unavailable(reason)


class _Restorer(SnapshotUnpickler):
    def look_up(self, module: str, name: str) -> Any:
        if module.startswith("numpy._core") and np.__version__.startswith("1."):
            module = module.replace("_core", "core", 1)
        try:
            return counterpart(module, name) or pickle._Unpickler.find_class(self, module, name)
        except (ImportError, AttributeError) as error:
            return _unavailable(f"{module}.{name}", error)

    def create(self, kind: Any, args: Any, kwargs: Any) -> Any:
        return kind if isinstance(kind, Unavailable) else kind.__new__(kind, *args, **kwargs)

    def fill(self) -> None:
        target, depth = self.stack[-2], len(self.stack)
        if isinstance(target, Unavailable):
            self.stack.pop()
            return
        try:
            self.load_build()  # type: ignore[attr-defined]
        except Exception as error:  # This runs a Serializable's constructor.
            del self.stack[depth - 1 :]
            self.replace_top(_unavailable(type(target).__name__, error))


def restore(data: bytes) -> Any:
    return _Restorer(io.BytesIO(data)).load()
