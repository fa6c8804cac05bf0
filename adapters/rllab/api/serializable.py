"""Objects that pickle as the arguments that they were built with."""

import inspect
import io
import pickle
from collections.abc import Mapping
from typing import Any, TypeVar

Recorded = TypeVar("Recorded", bound="Serializable")


def _take_attributes(instance: Any, attributes: Mapping[str, Any]) -> None:
    vars(instance).update(attributes)


class Serializable:
    """A copy or pickle of this runs the constructor again, so later changes are not in it.

    An instance that recorded no arguments is pickled like any other object.
    """

    def __init__(self, /, *args: Any, **kwargs: Any) -> None:
        # A bare super().__init__() must not wipe what quick_init has recorded.
        if args or kwargs or "_Serializable__args" not in vars(self):
            self.__args, self.__kwargs = args, kwargs

    def quick_init(self, locals_: Mapping[str, Any]) -> None:
        """Record the arguments of the most derived constructor. Only the first call counts."""
        if vars(self).get("_serializable_initialized"):
            return
        signature = inspect.getfullargspec(type(self).__init__)
        try:
            args = [locals_[name] for name in signature.args[1:]]
            kwargs = {name: locals_[name] for name in signature.kwonlyargs}
            if signature.varargs:
                args.extend(locals_[signature.varargs])
            if signature.varkw:
                kwargs.update(locals_[signature.varkw])
        except KeyError:
            return  # These are a base class's arguments, from which the object cannot be rebuilt.
        self.__args, self.__kwargs = tuple(args), kwargs
        self._serializable_initialized = True

    def __getstate__(self) -> dict[str, Any]:
        if "_Serializable__args" not in vars(self):
            return {"__attributes": dict(vars(self))}
        return {"__args": self.__args, "__kwargs": self.__kwargs}

    def __setstate__(self, state: Mapping[str, Any]) -> None:
        if "__attributes" in state:
            _take_attributes(self, state["__attributes"])
        else:
            _take_attributes(self, vars(type(self)(*state["__args"], **state["__kwargs"])))

    @classmethod
    def clone(cls, obj: Recorded, /, **changes: Any) -> Recorded:
        """Build `obj` again with some of its arguments replaced."""
        state = dict(obj.__getstate__())
        if "__args" not in state:
            raise TypeError(
                f"{type(obj).__name__} cannot be cloned: its constructor has to start with "
                "Serializable.quick_init(self, locals())."
            )
        args = list(state["__args"])
        for position, name in enumerate(inspect.getfullargspec(type(obj).__init__).args[1:]):
            if name in changes and position < len(args):
                args[position] = changes.pop(name)
        state["__args"], state["__kwargs"] = tuple(args), {**state["__kwargs"], **changes}
        twin = object.__new__(type(obj))
        twin.__setstate__(state)
        return twin


class _LivePickler(pickle.Pickler):
    def reducer_override(self, obj: Any) -> Any:
        if hasattr(type(obj), "quick_init"):  # Ours, or a hosted rllab's.
            return object.__new__, (type(obj),), vars(obj), None, None, _take_attributes
        return NotImplemented


def pickle_live(obj: Any) -> bytes:
    """A pickle in which each Serializable is as it is now, not as it was built."""
    buffer = io.BytesIO()
    _LivePickler(buffer).dump(obj)
    return buffer.getvalue()
