"""The stub style: a launcher's calls are recorded, and carried out later in the job's process."""

import inspect
import operator
from collections.abc import Callable, MutableMapping
from typing import Any

from gymport.common.notices import notice

from .variants import VariantGenerator


def _recorded(operation: Callable[[Any, Any], Any], reflected: bool = False) -> Any:
    def record(self: Any, other: Any) -> "StubMethodCall":
        operands = (other, self) if reflected else (self, other)
        return StubMethodCall(operation, "__call__", operands, {})

    return record


class StubBase:
    """Reading an attribute of this, indexing it or computing with it gives another record."""

    __getitem__ = _recorded(operator.getitem)
    __add__, __radd__ = _recorded(operator.add), _recorded(operator.add, True)
    __sub__, __rsub__ = _recorded(operator.sub), _recorded(operator.sub, True)
    __mul__, __rmul__ = _recorded(operator.mul), _recorded(operator.mul, True)
    __pow__, __rpow__ = _recorded(operator.pow), _recorded(operator.pow, True)
    __truediv__, __rtruediv__ = _recorded(operator.truediv), _recorded(operator.truediv, True)
    __iter__ = None  # With __getitem__ alone, a loop over a record would never end.

    def _check_attribute(self, name: str) -> None:
        pass

    def __getattr__(self, name: str) -> "StubAttr":
        if name.startswith("__") and name.endswith("__"):
            raise AttributeError(name)
        self._check_attribute(name)
        return StubAttr(self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        notice(f"Setting {name} on a stubbed object does not reach the experiment, as in rllab.")
        vars(self)[name] = value

    def __call__(self, /, *args: Any, **kwargs: Any) -> "StubBase":
        return StubMethodCall(self, "__call__", args, kwargs)


class StubAttr(StubBase):
    obj: Any
    attr_name: Any

    def __init__(self, obj: Any, attr_name: str) -> None:
        vars(self).update(obj=obj, attr_name=attr_name)

    def __call__(self, /, *args: Any, **kwargs: Any) -> StubBase:
        return StubMethodCall(self.obj, self.attr_name, args, kwargs)

    def __repr__(self) -> str:
        return f"StubAttr({self.obj!r}, {self.attr_name})"


class StubMethodCall(StubBase):
    obj: Any
    method_name: Any
    args: Any
    kwargs: Any

    def __init__(self, obj: Any, method_name: str, args: Any, kwargs: dict[str, Any]) -> None:
        vars(self).update(obj=obj, method_name=method_name, args=args, kwargs=kwargs)

    def __repr__(self) -> str:
        return f"StubMethodCall({self.obj!r}, {self.method_name})"


class _OfClass(StubBase):
    proxy_class: Any

    def _check_attribute(self, name: str) -> None:
        if not hasattr(self.proxy_class, name):
            raise AttributeError(
                f"The class {self.proxy_class.__name__} has no attribute {name!r}, and after "
                "stub() its instances do not exist until the experiment runs."
            )

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.proxy_class.__name__})"


def _itself(value: Any) -> Any:
    return value


class StubClass(_OfClass):
    def __init__(self, proxy_class: type) -> None:
        vars(self).update(proxy_class=proxy_class)

    def __call__(self, /, *args: Any, **kwargs: Any) -> StubBase:
        names = inspect.getfullargspec(self.proxy_class.__init__).args[1:]
        if len(args) > len(names):
            return StubObject(self.proxy_class, args, kwargs)
        return StubObject(self.proxy_class, (), dict(zip(names, args, strict=False)) | kwargs)

    def __mro_entries__(self, bases: Any) -> tuple[type]:
        return (self.proxy_class,)

    def __reduce__(self) -> Any:
        # The methods of a class that the launcher defines must find real classes in the job.
        return _itself, (self.proxy_class,)


class StubObject(_OfClass):
    args: Any
    kwargs: Any

    def __init__(self, proxy_class: type, args: Any, kwargs: dict[str, Any]) -> None:
        vars(self).update(proxy_class=proxy_class, args=args, kwargs=kwargs)

    def __reduce__(self) -> Any:
        return StubObject, (self.proxy_class, self.args, self.kwargs)


def stub(glbs: MutableMapping[str, Any]) -> None:
    """Replace each class in a launcher's `globals()` by one that only records how it is called."""
    for name, value in list(glbs.items()):
        if isinstance(value, type) and not issubclass(value, StubBase | VariantGenerator):
            glbs[name] = StubClass(value)


def concretize(maybe_stub: Any) -> Any:
    """Carry out what was recorded. Each object is built once, arguments first and in order."""
    match maybe_stub:
        case StubMethodCall(obj=obj, method_name=name, args=args, kwargs=kwargs):
            return getattr(concretize(obj), name)(*concretize(args), **concretize(kwargs))
        case StubAttr(obj=obj, attr_name=name):
            return getattr(concretize(obj), name)
        case StubClass():
            return maybe_stub.proxy_class
        case StubObject(proxy_class=kind, args=args, kwargs=kwargs):
            if "_built" not in vars(maybe_stub):
                vars(maybe_stub)["_built"] = kind(*concretize(args), **concretize(kwargs))
            return maybe_stub._built
        case dict():
            return {concretize(key): concretize(value) for key, value in maybe_stub.items()}
        case list() | tuple():
            return getattr(maybe_stub, "_make", type(maybe_stub))(map(concretize, maybe_stub))
    return maybe_stub


def describe(value: Any) -> Any:
    """What was recorded, as the nested dicts of params.json."""
    match value:
        case StubObject(proxy_class=kind, kwargs=kwargs):
            return describe(kwargs) | {"_name": describe(kind)}
        case StubAttr(obj=obj, attr_name=name):
            return {"obj": describe(obj), "attr": name}
        case StubMethodCall():
            return describe(vars(value))
        case StubClass():
            return describe(value.proxy_class)
        case type():
            return f"{value.__module__}.{value.__name__}"
        case dict():
            return {str(key): describe(item) for key, item in value.items()}
        case list() | tuple():
            return [describe(item) for item in value]
    return value
