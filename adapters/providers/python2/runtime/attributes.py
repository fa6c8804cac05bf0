"""The methods that Python's own types have lost, and the special methods that were renamed."""

import codecs
import functools
import operator
from collections.abc import Callable, ItemsView, Iterator, KeysView, Mapping, ValuesView
from types import FunctionType, MethodType
from typing import Any

from .dicts import view
from .functions import sorting_options


def _method(function: Callable[..., Any]) -> Callable[[Any], Any]:
    return lambda owner: functools.partial(function, owner)


def _iterating(name: str) -> Callable[[Any], Any]:
    return _method(lambda mapping: iter(view_of(mapping, name)))


def _decode(text: str, encoding: str = "ascii", errors: str = "strict") -> Any:
    is_for_text = codecs.lookup(encoding)._is_text_encoding
    return text if is_for_text else codecs.decode(text.encode(), encoding)


# For each lost name: the type that had it, and how to get it from an instance.
_LOST: dict[str, tuple[Any, Callable[[Any], Any]]] = {
    **{f"iter{name}": (Mapping, _iterating(name)) for name in ("keys", "values", "items")},
    **{f"view{name}": (Mapping, operator.attrgetter(name)) for name in ("keys", "values", "items")},
    **{
        f"func_{part}": (FunctionType | MethodType, operator.attrgetter(f"__{part}__"))
        for part in ("closure", "code", "defaults", "dict", "doc", "globals", "name")
    },
    "has_key": (Mapping, _method(operator.contains)),
    "next": (Iterator, _method(next)),
    "im_func": (FunctionType | MethodType, lambda method: getattr(method, "__func__", method)),
    "im_self": (MethodType, operator.attrgetter("__self__")),
    "im_class": (MethodType, lambda method: type(method.__self__)),
    "message": (BaseException, lambda error: error.args[0] if len(error.args) == 1 else ""),
    "decode": (str, _method(_decode)),
}
NAMES = {*_LOST, "sort"}


def attribute(owner: Any, name: str) -> Any:
    if name == "sort":
        return _method(_sort)(owner) if type(owner) is list else owner.sort
    try:
        return getattr(owner, name)
    except AttributeError:
        kind, get = _LOST[name]
        if not isinstance(owner, kind):
            raise
    return get(owner)


def _sort(items: list[Any], *args: Any, **kwargs: Any) -> None:
    items.sort(**sorting_options(*args, **kwargs))


def listed(result: Any) -> Any:
    """What `keys()`, `values()` or `items()` returned, as a list if it is a view."""
    return list(result) if isinstance(result, KeysView | ValuesView | ItemsView) else result


def view_of(owner: Any, name: str) -> Any:
    """`owner.keys()`, `owner.values()` or `owner.items()`."""
    in_order = view(owner, name)
    return listed(getattr(owner, name)()) if in_order is None else in_order


def members(owner: Any, name: str) -> Any:
    """The same, after `in`. A list is searched for what cannot be hashed, too."""
    return listed(getattr(owner, name)())


_RENAMED = {
    "next": "__next__",
    "__nonzero__": "__bool__",
    "__div__": "__truediv__",
    "__rdiv__": "__rtruediv__",
    "__idiv__": "__itruediv__",
}


def _from_cmp(test: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def compare(self: Any, other: Any) -> Any:
        order = self.__cmp__(other)
        return order if order is NotImplemented else test(order, 0)

    return compare


def old_class(kind: Any) -> Any:
    """Give a class today's special methods, from those that it has."""
    own = vars(kind)
    methods = {new: own[name] for name, new in _RENAMED.items() if callable(own.get(name))}
    if "__cmp__" in own:
        tests = "__lt__", "__le__", "__eq__", "__ne__", "__gt__", "__ge__"
        methods |= {name: _from_cmp(getattr(operator, name)) for name in tests}
    for name in methods.keys() - own.keys():
        setattr(kind, name, methods[name])
    if "__eq__" in own and own.get("__hash__", True) is None:  # Python 3 has put the None there.
        del kind.__hash__
    return kind
