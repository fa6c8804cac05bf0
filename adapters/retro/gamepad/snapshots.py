"""Copies of an env with its whole state, for a console's save and restore."""

import io
import os
import pickle
import sys
import uuid
import weakref
from typing import Any

import cloudpickle

from gymport.common.errors import UsageError, require

from ...gym.wrapper_stack import held, layers

# These pickle only the constructor's arguments, so the game would silently start again.
_KEEP_ONLY_ARGUMENTS = ("EzPickle.__getstate__", "Serializable.__getstate__")


def _surface(pixels: bytes, size: tuple[int, int], layout: str) -> Any:
    return require("pygame", "video").image.frombytes(pixels, size, layout)


def _fill(env: Any, attributes: dict[str, Any]) -> None:
    vars(env).update(attributes)


_PROCESS = uuid.uuid4().hex
_CLASSES: "weakref.WeakValueDictionary[tuple[str, str], type]" = weakref.WeakValueDictionary()


def _same_class(key: tuple[str, str], pickled: bytes) -> type:
    return _CLASSES.get(key) or pickle.loads(pickled)


class ClassKeepingPickler(cloudpickle.Pickler):
    """Loading its pickle in this process leaves a script's own classes as they are.

    cloudpickle would replace their methods with copies, which no longer see the script's globals.
    """

    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, type) and (obj.__module__ == "__main__" or "<" in obj.__qualname__):
            key = f"{_PROCESS}-{os.getpid()}", f"{obj.__qualname__}-{id(obj)}"
            _CLASSES[key] = obj
            return _same_class, (key, cloudpickle.dumps(obj))
        return super().reducer_override(obj)


class _StatePickler(ClassKeepingPickler):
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


def tidies_up_when_dropped(game: Any) -> bool:
    """Whether dropping a copy might shut what the original needs too, such as pygame."""
    old_env = held(layers(game)[-1], "gym_env")
    return any(hasattr(type(layer), "__del__") for layer in layers(game) + layers(old_env))


def thaw(frozen: bytes) -> Any:
    return pickle.loads(frozen)
