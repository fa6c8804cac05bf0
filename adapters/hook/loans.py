"""Lends the old imports and the search path to code that a user has named, and takes them back.

A `Loan` is what one piece of code needs. A `Hold` keeps the loans of a command, a long call or an
open console out until that ends. Outside one, a policy is `Lent`, and borrows for each call.
"""

import contextlib
import contextvars
import copy
import importlib
import inspect
import pickle
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar, ParamSpec, TypeVar

from gymport.common.errors import UsageError

from . import activation, project_packages, settings
from .old_module import OldModule
from .real_modules import owner_of
from .registry import all_changes
from .stack import Stack

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

# The hook belongs to the process, so threads borrow it in turn.
_lock = threading.RLock()
_in_long_call = contextvars.ContextVar("in_long_call", default=False)


class _Debt:
    """How things stood before a loan, and the folders that have been put on the path since."""

    def __init__(self) -> None:
        self.was_active, self.settings = activation.is_active(), settings.current
        self.folders: list[str] = []
        self.holds: set[Hold] = set()
        self.took_users_stack = False
        #: What has been read from each named file meanwhile.
        self.readings: dict[Path, Any] = {}

    def repay(self) -> dict[str, ModuleType]:
        """Put things back, and return the modules that had to go."""
        for folder in self.folders:
            if folder in sys.path:
                sys.path.remove(folder)
        if not activation.is_active():
            if settings.current is not self.settings and not self.was_active:
                settings.go_back_to(self.settings)
        elif self.was_active:
            if settings.current.is_lent or self.took_users_stack:
                _switch_to(self.settings.stack)
        elif settings.current.is_lent:  # Otherwise the user has asked for the hook meanwhile.
            return self._switch_off()
        return {}

    def _switch_off(self) -> dict[str, ModuleType]:
        loaded, is_hosted = dict(sys.modules), Path(settings.current.rllab).is_absolute()
        activation.restore_imports()
        settings.go_back_to(self.settings)
        if is_hosted:  # The copy's modules are gone, and the project's classes stand on them.
            for name in [name for name, module in sys.modules.items() if _uses_rllab(module)]:
                del sys.modules[name]
        return {name: loaded[name] for name in loaded.keys() - sys.modules.keys()}


def _uses_rllab(module: object) -> bool:
    names = vars(module) if type(module) is ModuleType else {}
    if names.get("__name__") == "__main__" or owner_of(names.get("__file__") or __file__) != "user":
        return False
    classes = (base for x in list(names.values()) if inspect.isclass(x) for base in x.__mro__)
    return any(str(x.__module__).startswith(("rllab.", "sandbox.")) for x in classes)


def _switch_to(stack: Stack) -> None:
    if stack.key != settings.current.stack.key:
        activation.use_stack(stack)


class Hold:
    """What is borrowed from now on stays until every hold has been released."""

    #: That of the open holds, if there are any.
    debt: ClassVar[_Debt | None] = None

    def __init__(self, loan: "Loan | None" = None) -> None:
        with _lock:
            self._loan, self._debt = loan, Hold.debt or _Debt()
            Hold.debt = self._debt
            self._debt.holds.add(self)
            if loan is not None:
                loan.renew(self._debt)

    def release(self) -> None:
        with _lock:
            self._debt.holds.discard(self)
            if Hold.debt is self._debt and not self._debt.holds:
                Hold.debt = None
                self._debt.repay()

    def __reduce__(self) -> Any:
        return Hold, (self._loan,)


@contextlib.contextmanager
def holding(to_the_end: bool = False) -> Iterator[None]:
    """For a call that loads named code and is done with it when it returns.

    A command holds `to_the_end` of its process, where exit handlers and tracebacks are still to
    come.
    """
    hold, token = Hold(), _in_long_call.set(True)
    try:
        yield
    finally:
        _in_long_call.reset(token)
        if not to_the_end:
            hold.release()


def holds_loans(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Makes a function a call that is `holding`."""
    return holding()(function)


class Loan:
    """The stack and the folders of one piece of code, which is loaded in `with loan.opened()`.

    The loan of an env stays out, since an env is called by others. Its caller holds it.
    """

    def __init__(self, is_for_env: bool = False) -> None:
        self._is_for_env = is_for_env
        self._stays = is_for_env or _in_long_call.get()
        self._folders: list[str] = []
        self._places: list[Path] = []
        self._modules: dict[str, ModuleType] = {}
        self._settings: settings.Settings | None = None  # None if the code needs no hook.
        self._runs_code = self._needs_hook = False
        self._displaced: Stack | None = None

    @classmethod
    def of_all_held(cls) -> "Loan | None":
        """What the open holds have borrowed, if anything."""
        loan = cls()
        loan._folders = list(Hold.debt.folders) if Hold.debt else []
        loan._settings = settings.current if settings.current.is_lent else None
        return loan if loan._folders or loan._settings else None

    @contextlib.contextmanager
    def opened(self) -> Iterator["Loan"]:
        with _lock:
            debt, search_path, modules = _Debt(), list(sys.path), set(sys.modules)
            try:
                yield self
            finally:
                debt.folders = [
                    x for x in sys.path if x not in search_path and owner_of(x) == "user"
                ]
                self._folders = list(dict.fromkeys([*debt.folders, *self._folders]))
                new = (sys.modules[name] for name in sys.modules.keys() - modules)
                needs_hook = self._needs_hook or any(isinstance(x, OldModule) for x in new)
                if needs_hook and settings.current.is_lent:
                    self._settings = settings.current
                self._close(debt)

    def _close(self, debt: _Debt) -> None:
        if not self._stays:
            self._modules = debt.repay()
            return
        if Hold.debt:
            Hold.debt.folders += debt.folders
        if self._displaced is not None:
            _switch_to(self._displaced)

    def search_first(self, folder: Path) -> None:
        self._folders.append(str(folder))
        if str(folder) not in sys.path:
            sys.path.insert(0, str(folder))
        importlib.invalidate_caches()

    def switch_on(self, place: Path | None = None, is_old: bool = False) -> bool:
        """Switch the hook on for code in this place. False if the user did, whose stack stays."""
        self._runs_code, self._needs_hook = True, self._needs_hook or is_old
        if not activation.is_active():
            settings.decide(is_lent=True)
            activation.activate()
        if place is not None and settings.current.is_lent:
            self._places.append(place)
            project_packages.put_on_path(place, activation.patches())
        return settings.current.is_lent

    def follow(self, own: Stack, name: str) -> None:
        """Load the code under its own stack. That joins the one in use, unless they disagree."""
        if not self.switch_on(is_old=own.is_old):
            return
        current = settings.current.stack
        disputed = _disputed(own, current) if own.is_old and current.is_old else None
        if not current.is_old:
            _switch_to(own)
        elif not own.is_old or (disputed and not self._is_for_env):
            self._displaced = self._displaced or current
            _switch_to(own)
        elif disputed and not settings.current.is_read:
            raise UsageError(
                f"{name} was written for another release of {disputed} than an env that is still "
                "open. Close that env first, or give each a process."
            )
        else:
            _switch_to(_joined(own, current))

    def renew(self, debt: _Debt) -> None:
        """Borrow again what the code was loaded with."""
        missing = [folder for folder in self._folders if folder not in sys.path]
        sys.path[:0] = missing
        debt.folders += missing
        if self._settings is None:
            return
        if not activation.is_active():
            sys.modules.update({x: y for x, y in self._modules.items() if x not in sys.modules})
            settings.go_back_to(self._settings)
            activation.activate()
        else:
            debt.took_users_stack = not settings.current.is_lent
            _switch_to(self._settings.stack)
        for place in self._places:
            project_packages.put_on_path(place, activation.patches())

    def call(self, function: Callable[..., _Result], *arguments: Any, **named: Any) -> _Result:
        with _lock:
            debt = _Debt()
            try:
                self.renew(debt)
                return function(*arguments, **named)
            finally:
                self._modules |= debt.repay()

    def lend_to(self, policy: Any) -> Any:
        """The policy that was loaded, in a form that keeps working."""
        is_served = self._stays and (self._displaced is None or self._settings is None)
        return policy if is_served or not self._runs_code else Lent(policy, self)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_modules": {}}


def _used(stack: Stack) -> set[str]:
    return {"python", *(name for name, part in stack.parts.items() if part.is_used)}


def _disputed(own: Stack, other: Stack) -> str | None:
    """A library that both use, in releases that behave differently."""
    shared = _used(own) & _used(other)
    changes = (x for x in all_changes() if x.library in shared)
    return next((x.library for x in changes if x.lies_after(own) != x.lies_after(other)), None)


def _joined(own: Stack, other: Stack) -> Stack:
    for library in _used(own) - _used(other):
        other = other.with_part(library, own.parts[library])
    return other


class Lent:
    """Stands for a policy, and borrows what that needs for as long as each call takes."""

    __wrapped__: Any
    __loan__: Loan

    def __init__(self, wrapped: Any, loan: Loan) -> None:
        vars(self).update(__wrapped__=wrapped, __loan__=loan)

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self.__loan__.call(self.__wrapped__, *arguments, **named)

    def __getattr__(self, name: str) -> Any:
        if name == "__name__":
            return getattr(self.__wrapped__, name, type(self.__wrapped__).__name__)
        value = getattr(self.__wrapped__, name)
        return Lent(value, self.__loan__) if inspect.ismethod(value) else value

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self.__wrapped__, name, value)

    def __repr__(self) -> str:
        return repr(self.__wrapped__)

    def __deepcopy__(self, memo: Any) -> "Lent":
        return Lent(self.__loan__.call(copy.deepcopy, self.__wrapped__, memo), self.__loan__)

    def __reduce__(self) -> Any:
        import cloudpickle

        return _unpickled, (self.__loan__.call(cloudpickle.dumps, self.__wrapped__), self.__loan__)


def _unpickled(pickled: bytes, loan: Loan) -> Lent:
    return Lent(loan.call(pickle.loads, pickled), loan)


def unwrapped(policy: Any) -> Any:
    """The policy itself, to be looked at and not called."""
    return policy.__wrapped__ if isinstance(policy, Lent) else policy


def settled(policy: Any) -> Any:
    """In a long call, a policy that borrows only folders can keep them, and play in batches."""
    loan = policy.__loan__ if isinstance(policy, Lent) else None
    if loan is None or loan._settings is not None or not (_in_long_call.get() and Hold.debt):
        return policy
    loan.renew(Hold.debt)
    return policy.__wrapped__
