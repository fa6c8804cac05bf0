"""PyTorch up to 0.3, where a `Variable` wrapped a tensor and nothing was without axes."""

import warnings
from typing import Any

import torch
from torch import Tensor
from torch.autograd import Variable

from ...hook.patches import Patches
from .arithmetic import ARITHMETIC, COMPARISONS
from .interception import Old, intercept

_REDUCTIONS = "sum mean prod std var max min median"
_PLAIN_RESULTS = ("data", "grad")


class Volatile(Tensor):
    """Whatever is computed from it is volatile too, and so has no gradient."""

    @classmethod
    def __torch_function__(
        cls, function: Any, types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        if getattr(getattr(function, "__self__", None), "__name__", "") in _PLAIN_RESULTS:
            return Tensor.__torch_function__(function, (Tensor,), args, kwargs)
        with torch.no_grad():
            return super().__torch_function__(function, (cls,), args, kwargs)


def _set_volatile(self: Tensor, is_volatile: bool) -> None:
    if type(self) in (Tensor, Volatile):
        self.__class__ = Volatile if is_volatile else Tensor


def volatile(patches: Patches) -> None:
    def make(kind: Any, *args: Any, volatile: bool = False, **kwargs: Any) -> Any:
        made = type.__call__(kind, *args, **kwargs)
        _set_volatile(made, volatile)
        return made

    patches.replace(type(Variable), "__call__", make)
    patches.replace(Tensor, "volatile", property(lambda x: isinstance(x, Volatile), _set_volatile))


class _Element:
    """A tensor's element was a number, and a variable's was a variable. Today's cannot be told
    apart, so this is the number, and answers as the variable where a number would fail."""

    _tensor: Tensor

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._tensor.reshape(1), name)

    def __reduce__(self) -> Any:
        return type(self._tensor.item()), (self._tensor.item(),)

    @classmethod
    def __torch_function__(
        cls, function: Any, types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        try:
            return function(*_unwrapped(args, Tensor.item), **kwargs or {})
        except TypeError:
            return function(*_unwrapped(args, torch.atleast_1d), **kwargs or {})


class _Integer(_Element, int):
    pass


class _Real(_Element, float):
    pass


def _unwrapped(value: Any, convert: Old) -> Any:
    if type(value) in (list, tuple):
        return type(value)(_unwrapped(part, convert) for part in value)
    return convert(value._tensor) if isinstance(value, _Element) else value


def _with_an_axis(result: Any) -> Any:
    if not isinstance(result, Tensor) or result.ndim:
        return result
    if result.requires_grad or isinstance(result, Volatile):
        return result.reshape(1)
    element: Any = (_Real if result.is_floating_point() else _Integer)(result.item())
    element._tensor = result
    return element


def no_scalars(patches: Patches) -> None:
    def reduce(today: Old, input: Any, *args: Any, **kwargs: Any) -> Any:
        result = today(input, *args, **kwargs)
        if not (args or kwargs):
            return _with_an_axis(result)
        if isinstance(result, tuple):
            return tuple(map(torch.atleast_1d, result))
        return torch.atleast_1d(result)

    def pick(today: Old, self: Tensor, index: Any) -> Any:
        return _with_an_axis(today(torch.atleast_1d(self), _unwrapped(index, Tensor.item)))

    def join(today: Old, tensors: Any, *args: Any, **kwargs: Any) -> Tensor:
        parts = _unwrapped(list(tensors), torch.atleast_1d)
        return today([torch.atleast_1d(part) for part in parts], *args, **kwargs)

    def keep_an_axis(today: Old, *args: Any, **kwargs: Any) -> Any:
        return torch.atleast_1d(today(*args, **kwargs))

    intercept(patches, _REDUCTIONS, reduce)
    intercept(patches, "norm dot", lambda today, *a, **k: _with_an_axis(today(*a, **k)))
    intercept(patches, "__getitem__", pick)
    intercept(patches, "__iter__", lambda today, self: map(_with_an_axis, today(self)))
    intercept(patches, "cat stack", join)
    intercept(patches, "squeeze", keep_an_axis)
    intercept(patches, "numpy", lambda today, self: today(torch.atleast_1d(self)))
    intercept(patches, "multinomial", lambda today, input, *a, **k: today(input, *a or [1], **k))
    warnings.filterwarnings("ignore", "Implicit dimension choice")


def kept_axes(patches: Patches) -> None:
    def reduce(today: Old, input: Any, *args: Any, **kwargs: Any) -> Any:
        has_axis = isinstance(args[0], int) if args else "dim" in kwargs
        return today(input, *args, **({"keepdim": True} if has_axis else {}) | kwargs)

    def norm(today: Old, input: Any, *args: Any, **kwargs: Any) -> Any:
        has_axis = len(args) == 2 or "dim" in kwargs
        return today(input, *args, **({"keepdim": True} if has_axis else {}) | kwargs)

    intercept(patches, _REDUCTIONS, reduce)
    intercept(patches, "norm", norm)


def _can_broadcast(one: Tensor, other: Tensor) -> bool:
    return all(
        a == b or 1 in (a, b) for a, b in zip(one.shape[::-1], other.shape[::-1], strict=False)
    )


def paired_elements(always: bool, patches: Patches) -> None:
    def combine(today: Old, self: Any, *args: Any, **kwargs: Any) -> Any:
        other: Any = args[0] if len(args) == 1 else None
        are_tensors = isinstance(self, Tensor) and isinstance(other, Tensor)
        can_pair = are_tensors and self.shape != other.shape and self.numel() == other.numel()
        if can_pair and (always or not _can_broadcast(self, other)):
            args = (other.reshape(self.shape),)
        return today(self, *args, **kwargs)

    intercept(patches, f"{ARITHMETIC} {COMPARISONS} max min copy_", combine)


def reinforce(patches: Patches) -> None:
    """A sample was a node of the graph, whose gradient came from the reward that it was given."""

    def multinomial(today: Old, input: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        drawn = today(input, *args, **kwargs)
        if input.requires_grad:
            shares = input.gather(-1, drawn) / input.sum(-1, keepdim=True).detach()
            drawn._log_chance = input.gather(-1, drawn) / (shares.detach() + 1e-6)
        return drawn

    def normal(today: Old, mean: Any, std: Any = 1.0, **kwargs: Any) -> Tensor:
        drawn = today(mean, std, **kwargs).detach()
        if any(getattr(x, "requires_grad", False) for x in (mean, std)):
            drawn._log_chance = torch.distributions.Normal(mean, std).log_prob(drawn)
        return drawn

    def reward(self: Any, value: Any) -> None:
        self._loss = -(self._log_chance * value).sum()

    def backward(today: Old, outputs: Any, *args: Any, **kwargs: Any) -> None:
        if "retain_variables" in kwargs:
            kwargs["retain_graph"] = kwargs.pop("retain_variables")
        if isinstance(outputs, Tensor):
            today(getattr(outputs, "_loss", outputs), *args, **kwargs)
        else:
            today([getattr(x, "_loss", x) for x in outputs], *args, **kwargs)

    intercept(patches, "multinomial", multinomial)
    intercept(patches, "normal", normal, [torch])
    intercept(patches, "backward", backward, [Tensor, torch.autograd])
    patches.replace(Tensor, "reinforce", reward)
