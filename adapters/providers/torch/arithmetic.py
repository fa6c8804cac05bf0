"""The types that operations gave before PyTorch had `bool` and promoted integers."""

import numbers
import warnings
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ...hook.patches import Patches
from .interception import Old, intercept, is_integral

_ORDER = "lt le gt ge eq ne".split()  # noqa: SIM905
COMPARISONS = " ".join([*_ORDER, *(f"__{name}__" for name in _ORDER)])
ARITHMETIC = " ".join(
    f"{name} {name}_ __{special}__ __r{special}__ __i{special}__"
    for name, special in (("add", "add"), ("sub", "sub"), ("mul", "mul"), ("div", "truediv"))
)


def _is_bool(value: Any) -> bool:
    return isinstance(value, Tensor) and value.dtype == torch.bool


def masks_of_bytes(patches: Patches) -> None:
    def as_bytes(today: Old, *args: Any, **kwargs: Any) -> Any:
        result = today(*args, **kwargs)
        return result.view(torch.uint8) if _is_bool(result) and "dtype" not in kwargs else result

    def invert(today: Old, self: Tensor) -> Tensor:
        return 1 - self if self.dtype == torch.uint8 else today(self)

    def tensor(today: Old, data: Any, *args: Any, **kwargs: Any) -> Any:
        is_typed = isinstance(data, np.ndarray | Tensor) or args
        return today(data, *args, **kwargs) if is_typed else as_bytes(today, data, **kwargs)

    intercept(patches, f"{COMPARISONS} isnan isinf isfinite", as_bytes)
    intercept(patches, "tensor as_tensor", tensor)
    intercept(patches, "__invert__", invert)
    for start in "indexing with dtype torch.uint8", "where received a uint8":
        warnings.filterwarnings("ignore", start)


def bytes_as_masks(patches: Patches) -> None:
    def masked(today: Old, input: Tensor, mask: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        return today(input, mask.bool() if mask.dtype == torch.uint8 else mask, *args, **kwargs)

    def subtract(today: Old, self: Tensor, other: Any) -> Tensor:
        """`1 - mask` in a program whose release is only guessed. No later one took it."""
        if not _is_bool(self):
            return today(self, other)
        return ~self if isinstance(other, int) and other == 1 else today(self.byte(), other)

    def assign(today: Old, self: Tensor, index: Any, value: Any) -> None:
        is_bytes = isinstance(index, Tensor) and index.dtype == torch.uint8
        today(self, index.bool() if is_bytes else index, value)

    intercept(patches, "__setitem__", assign)
    names = "masked_fill masked_fill_ masked_select masked_scatter masked_scatter_"
    intercept(patches, names, masked)
    intercept(patches, "__rsub__", subtract)


def _is_fraction(value: Any) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, numbers.Integral)


def _cut_to_integer(today: Old, self: Any, *args: Any, **kwargs: Any) -> Any:
    if isinstance(self, Tensor) and is_integral(self) and not _is_bool(self):
        args = tuple(int(x) if _is_fraction(x) and np.isfinite(x) else x for x in args)
        kwargs = {k: int(x) if _is_fraction(x) and np.isfinite(x) else x for k, x in kwargs.items()}
    return today(self, *args, **kwargs)


def no_promotion(patches: Patches) -> None:
    def combine(today: Old, self: Any, other: Any, *args: Any, **kwargs: Any) -> Any:
        if not isinstance(other, Tensor):
            return _cut_to_integer(today, self, other, *args, **kwargs)
        if isinstance(self, Tensor) and self.dtype != other.dtype:
            # A tensor without axes took the type of one with axes.
            if self.ndim and not other.ndim and not _is_bool(self):
                other = other.to(self.dtype)
            elif other.ndim and not self.ndim and not _is_bool(other):
                self = self.to(other.dtype)
        return today(self, other, *args, **kwargs)

    intercept(patches, f"{ARITHMETIC} {COMPARISONS} pow __pow__", combine)


def integer_bounds(patches: Patches) -> None:
    intercept(patches, "clamp clamp_", _cut_to_integer)


def integer_powers(patches: Patches) -> None:
    def power(today: Old, self: Any, *args: Any, **kwargs: Any) -> Any:
        result = today(self, *args, **kwargs)
        return result.to(self.dtype) if isinstance(self, Tensor) and is_integral(self) else result

    intercept(patches, "pow __pow__", power)


def integer_division(patches: Patches) -> None:
    def dividing(method: Old) -> Old:
        def divide(today: Old, self: Any, other: Any, **options: Any) -> Any:
            if (
                isinstance(self, Tensor)
                and is_integral(self)
                and is_integral(other)
                and not options
            ):
                return method(self, other, rounding_mode="trunc")
            return today(self, other, **options)

        return divide

    def divide_number(today: Old, self: Tensor, other: Any) -> Tensor:
        if not is_integral(self):
            return today(self, other)
        return (self.double().reciprocal() * other).to(self.dtype)

    intercept(patches, "div __truediv__", dividing(torch.div))
    intercept(patches, "div_ __itruediv__", dividing(Tensor.div_))
    intercept(patches, "__rtruediv__", divide_number)


def floor_division_towards_zero(patches: Patches) -> None:
    def divide(today: Old, self: Any, other: Any, **options: Any) -> Any:
        return torch.div(self, other, rounding_mode="trunc", **options)

    intercept(patches, "floor_divide __floordiv__", divide)
    intercept(patches, "__rfloordiv__", lambda today, self, other: divide(today, other, self))
    intercept(patches, "__ifloordiv__", lambda _, x, other: x.div_(other, rounding_mode="trunc"))


def full_of_floats(patches: Patches) -> None:
    def full(today: Old, *args: Any, dtype: Any = None, **kwargs: Any) -> Tensor:
        if dtype is None and "out" not in kwargs:
            dtype = torch.get_default_dtype()
        return today(*args, dtype=dtype, **kwargs)

    intercept(patches, "full", full)


def _holds_array_of_doubles(data: Any) -> bool:
    if isinstance(data, list | tuple):
        return any(map(_holds_array_of_doubles, data))
    return isinstance(data, np.ndarray | Tensor) and data.dtype in (np.float64, torch.float64)


def numpy_doubles_as_floats(patches: Patches) -> None:
    def tensor(today: Old, data: Any, *args: Any, **kwargs: Any) -> Tensor:
        result = today(data, *args, **kwargs)
        is_inferred = result.dtype == torch.float64 and not args and kwargs.get("dtype") is None
        if is_inferred and not _holds_array_of_doubles(data):
            return today(data, **{**kwargs, "dtype": torch.get_default_dtype()})
        return result

    intercept(patches, "tensor as_tensor", tensor)


def hundred_steps(patches: Patches) -> None:
    def spaced(
        today: Old, start: Any, end: Any, steps: int = 100, *args: Any, **kwargs: Any
    ) -> Any:
        return today(start, end, steps, *args, **kwargs)

    intercept(patches, "linspace logspace", spaced)


def contiguous_results(patches: Patches) -> None:
    def view(today: Old, self: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        try:
            return today(self, *args, **kwargs)
        except RuntimeError:
            if self.is_contiguous():
                raise
        return today(self.contiguous(), *args, **kwargs)

    intercept(patches, "view view_as", view, [Tensor])
