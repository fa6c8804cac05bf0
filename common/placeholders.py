"""Stands in for an old name that gymport lacks, so that an import which nothing uses can pass.

It loads nothing heavy, since providers import it at the start of every process.
"""

from typing import Any, NoReturn

from .errors import MissingDependency

__all__ = ["Placeholder"]


class Placeholder:
    """Raises `MissingDependency` with the reason as soon as it is used in any way.

    It can be imported, passed around, pickled and subclassed. Making an instance of such a
    subclass counts as use.
    """

    def __init__(self, reason: str) -> None:
        self._reason = reason

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise MissingDependency(self._reason)

    __call__ = __bool__ = __len__ = __iter__ = __contains__ = __getitem__ = __setitem__ = _refuse
    __enter__ = __exit__ = __index__ = __int__ = __float__ = __fspath__ = __array__ = _refuse
    __neg__ = __lt__ = __le__ = __gt__ = __ge__ = __pow__ = __rpow__ = __str__ = _refuse
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = _refuse
    __truediv__ = __rtruediv__ = __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = _refuse

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("__") or name == "_reason":
            raise AttributeError(name)  # pickle, copy and inspect probe for these.
        self._refuse()

    def __instancecheck__(self, instance: Any) -> bool:
        return False  # No instance can have been made.

    def __subclasscheck__(self, subclass: Any) -> bool:
        return False

    def __mro_entries__(self, bases: tuple[Any, ...]) -> tuple[type]:
        return (type("Unavailable", (), {"__new__": self._refuse}),)

    def __repr__(self) -> str:
        return f"<{self._reason}>"
