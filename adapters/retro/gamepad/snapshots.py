"""Copies of an env with its whole state, for a console's save and restore."""

import io
import pickle
import sys
from typing import Any

import cloudpickle

from gymport.envs.errors import UsageError, require

# These pickle only the constructor's arguments, so the game would silently start again.
_KEEP_ONLY_ARGUMENTS = ("EzPickle.__getstate__", "Serializable.__getstate__")


def _surface(pixels: bytes, size: tuple[int, int], layout: str) -> Any:
    return require("pygame", "video").image.frombytes(pixels, size, layout)


def _fill(env: Any, attributes: dict[str, Any]) -> None:
    vars(env).update(attributes)


class _StatePickler(cloudpickle.Pickler):
    def reducer_override(self, obj: Any) -> Any:
        pygame = sys.modules.get("pygame")
        if pygame is not None and isinstance(obj, pygame.Surface):
            layout = "RGBA" if obj.get_flags() & pygame.SRCALPHA or obj.get_colorkey() else "RGBX"
            return _surface, (pygame.image.tobytes(obj, layout), obj.get_size(), layout)
        if (type(obj).__module__, type(obj).__name__) == ("pygame.time", "Clock"):
            return type(None), ()  # Envs make one when they find None.
        getstate = getattr(type(obj), "__getstate__", None)
        if getattr(getstate, "__qualname__", None) in _KEEP_ONLY_ARGUMENTS:
            return object.__new__, (type(obj),), vars(obj), None, None, _fill
        return super().reducer_override(obj)


def freeze(game: Any) -> bytes:
    stream = io.BytesIO()
    try:
        _StatePickler(stream).dump(game)
    except Exception as error:  # A native object may refuse with any kind of error.
        raise UsageError(
            f"The state of this env cannot be saved, because part of it does not pickle: {error}"
        ) from error
    return stream.getvalue()


def thaw(frozen: bytes) -> Any:
    return pickle.loads(frozen)
