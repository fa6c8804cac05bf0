"""Copies of an env with its whole state, for a console's save and restore."""

import io
import pickle
from typing import Any

import cloudpickle
from gymnasium.utils import EzPickle

from gymport.envs.errors import UsageError


def _fill(env: Any, attributes: dict[str, Any]) -> None:
    vars(env).update(attributes)


class _StatePickler(cloudpickle.Pickler):
    def reducer_override(self, obj: Any) -> Any:
        if type(obj).__module__.partition(".")[0] == "pygame":
            return type(None), ()  # Envs make their surfaces and clocks again when they are None.
        if getattr(type(obj), "__getstate__", None) is EzPickle.__getstate__:
            # EzPickle keeps only the constructor's arguments, so the game would start again.
            return object.__new__, (type(obj),), vars(obj), None, None, _fill
        return super().reducer_override(obj)


def freeze(game: Any) -> bytes:
    stream = io.BytesIO()
    try:
        _StatePickler(stream).dump(game)
    except (TypeError, AttributeError, ValueError, pickle.PicklingError) as error:
        raise UsageError(
            f"The state of this env cannot be saved, because part of it does not pickle: {error}"
        ) from error
    return stream.getvalue()


def thaw(frozen: bytes) -> Any:
    return pickle.loads(frozen)
