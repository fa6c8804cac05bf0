"""Opening a snapshot with the classes that it names.

A part whose code is gone does not keep the rest from loading.
"""

import functools
import inspect
import io
import pickle
from pathlib import Path
from typing import Any

import numpy as np

from gymport.common.errors import MissingDependency, UsageError
from gymport.common.notices import notice
from gymport.common.placeholders import Placeholder
from gymport.common.trust import Untrusted, is_plain, is_trusted

from ....gym.ids import find_id, old_id
from ....hook.old_module import NotProvided
from ...envs.gym_env import GymEnv
from .graph_names import counterpart
from .reading import SnapshotUnpickler
from .records import Description, records_in
from .vetting import check_text, vetted

_LOST = "The snapshot's"
_NO_RECORDING = {"record_video": False, "record_log": False}


class _Restorer(SnapshotUnpickler):
    """With `hosted`, Lasagne's and TensorFlow's names mean themselves and not our counterparts.

    `version` is that of gymport's format, or None for a file of rllab's.
    """

    def __init__(
        self, stream: io.BytesIO, folder: Path | None, hosted: bool, version: int | None = None
    ) -> None:
        super().__init__(stream, folder)
        self._hosted, self._version = hosted, version
        self.dispatch[pickle.REDUCE[0]] = _Restorer._call  # type: ignore[assignment]

    def inner(self, stream: io.BytesIO) -> SnapshotUnpickler:
        return _Restorer(stream, self._folder, self._hosted)

    def lost(self, name: str, error: Exception) -> Placeholder:
        if str(error).startswith(_LOST):  # It was built from another lost part.
            return Placeholder(str(error))
        reason = f"{_LOST} {name} cannot be rebuilt: {error}"
        notice(f"{reason} (the rest of the snapshot is loaded)")
        return Placeholder(reason)

    def look_up(self, module: str, name: str) -> Any:
        home = module
        if module.startswith("numpy._core") and np.__version__.startswith("1."):
            home = module.replace("_core", "core", 1)
        if not self._hosted and (ours := counterpart(module, name)):
            return ours
        try:
            found = pickle._Unpickler.find_class(self, home, name)
            return found() if isinstance(found, Placeholder) else found  # The call says why.
        except (ImportError, AttributeError) as error:
            return self.lost(f"{module}.{name}", error)

    def create(self, kind: Any, args: Any, kwargs: Any) -> Any:
        return kind if isinstance(kind, Placeholder) else kind.__new__(kind, *args, **kwargs)

    def _call(self) -> None:
        args = self.stack.pop()
        lost = [one for one in (self.stack[-1], *args) if isinstance(one, Placeholder)]
        self.stack[-1] = lost[0] if lost else self.stack[-1](*args)

    def set_state(self) -> None:
        if self._version == 1:
            self.stack[-1] = _with_successor_id(*self.stack[-2:])
        self.load_build()  # type: ignore[attr-defined]

    def fill(self) -> None:
        target, depth = self.stack[-2], len(self.stack)
        if isinstance(target, Placeholder):
            self.stack.pop()
            return
        try:
            self.set_state()
        except Exception as error:  # This runs a Serializable's constructor.
            del self.stack[depth - 1 :]
            self.replace_top(self.lost(type(target).__name__, error))


def _with_successor_id(target: Any, state: Any) -> Any:
    """A GymEnv of version 1 keeps the env that its policy was trained in."""
    if not isinstance(target, GymEnv) or not state.get("__args"):
        return state
    name, *others = state["__args"]
    successor = isinstance(name, str) and old_id(name) and find_id(name)
    return state | {"__args": (successor or name, *others)}


def restore(
    data: bytes, folder: Path | None = None, hosted: bool = False, version: int | None = None
) -> Any:
    return _Restorer(io.BytesIO(data), folder, hosted, version).load()


class _PartRestorer(_Restorer):
    """Runs only the constructors that one part needs, and lets their errors through."""

    def __init__(self, snapshot: Description, key: str, hosted: bool) -> None:
        super().__init__(io.BytesIO(snapshot.data), snapshot.path.parent, hosted, snapshot.version)
        texts: set[str] = set()
        needed = records_in([snapshot.part(key)], texts)
        self._file = None if is_trusted() else snapshot.path
        for text in texts if self._file else ():
            check_text(text, snapshot.path)
        others = records_in([snapshot.content]) - needed
        self._title = f"The {key} in {snapshot.path}"
        self._needed_names = {record.dotted_name for record in needed}
        # NumPy's types are filled in any case, since the arrays in the stream are read by them.
        self._skips = (x in others and not x.module.startswith("numpy") for x in snapshot.filled)

    def inner(self, stream: io.BytesIO) -> SnapshotUnpickler:
        inner: Any = super().inner(stream)
        inner.look_up, inner.inner = self.look_up, self.inner
        return inner

    def look_up(self, module: str, name: str) -> Any:
        if self._file is None or (not self._hosted and counterpart(module, name)):
            return super().look_up(module, name)
        if module == "__main__":
            return self.lost(f"{module}.{name}", AttributeError(name))
        if not (f"{module}.{name}" in self._needed_names or is_plain(module, name)):
            return Placeholder(f"{_LOST} {module}.{name} was not needed.")
        return vetted(module, name, functools.partial(super().look_up, module, name), self._file)

    def lost(self, name: str, error: Exception) -> Placeholder:
        if name not in self._needed_names:
            return Placeholder(f"{_LOST} {name} cannot be rebuilt: {error}")
        if name.startswith("__main__."):
            raise UsageError(
                f"{self._title} needs {name}, which its launcher defined. Open the snapshot from "
                "a script that defines it too."
            )
        reason = f"{error}. Install it, or run this from the project's folder."
        reason = str(error) if isinstance(error, MissingDependency | NotProvided) else reason
        raise MissingDependency(f"{self._title} needs {name}. {reason}") from error

    def fill(self) -> None:
        target, state = self.stack[-2:]
        if next(self._skips) or isinstance(target, Placeholder):
            self.stack.pop()
            return
        if self._file and (isinstance(target, type) or inspect.isroutine(target)):
            raise Untrusted(self._file, f"a change to {target.__name__}")
        if isinstance(state, dict) and "__args" in state:
            self.stack[-1] = _without_recording(type(target), state)
        self.set_state()


def _without_recording(kind: type, state: dict[str, Any]) -> dict[str, Any]:
    """A GymEnv would write its statistics and videos into the folder of the old run."""
    names = inspect.getfullargspec(kind.__init__).args[1:]  # type: ignore[misc]
    if not _NO_RECORDING.keys() <= set(names):
        return state
    args = [_NO_RECORDING.get(name, x) for name, x in zip(names, state["__args"], strict=False)]
    return state | {"__args": (*args, *state["__args"][len(args) :])}


def restore_part(snapshot: Description, key: str, hosted: bool = False) -> Any:
    """The value under one key of a snapshot."""
    content = _PartRestorer(snapshot, key, hosted).load()
    return content[key] if isinstance(content, dict) else content
