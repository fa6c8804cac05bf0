"""A function of a policy's parameters over a batch, with its derivatives."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import autograd
import numpy as np

from gymport.common.errors import UsageError

from ..models.parameters import Parameterized, substituted

Inputs = Sequence[Any]
VectorMap = Callable[[np.ndarray], np.ndarray]


@dataclass
class Objective:
    """`function(*inputs)` is a mean over the samples, at the target's present parameters.

    With several slices, the samples are taken a part at a time, which needs less memory.
    """

    function: Callable[..., Any]
    target: Parameterized
    slices: int = 1

    def __post_init__(self) -> None:
        if not callable(self.function):
            raise UsageError(
                "The optimizers take a loss as a Python function of the inputs, written with "
                f"autograd.numpy, not as {type(self.function).__name__}."
            )

    def _parts(self, inputs: Inputs, extra: Inputs) -> Iterator[tuple[float, Callable[..., Any]]]:
        """Each slice's share of the mean, and its value as a function of flat parameters."""
        count = len(inputs[0])
        size = max(1, count // self.slices)
        for start in range(0, count, size):
            part = [column[start : start + size] for column in inputs]

            def at(flat: Any, part: Inputs = part) -> Any:
                with substituted(self.target, flat):
                    return self.function(*part, *extra)

            yield len(part[0]) / count, at

    def parameters(self) -> np.ndarray:
        return self.target.get_param_values(trainable=True)

    def value(self, inputs: Inputs, extra: Inputs = ()) -> Any:
        flat = self.parameters()
        return sum(share * np.asarray(at(flat)) for share, at in self._parts(inputs, extra))

    def gradient(self, inputs: Inputs, extra: Inputs = (), offset: Any = 0) -> Any:
        flat = self.parameters() + offset
        return sum(share * autograd.grad(at)(flat) for share, at in self._parts(inputs, extra))

    def hessian_product(self, inputs: Inputs, extra: Inputs = ()) -> VectorMap:
        flat, parts = self.parameters(), list(self._parts(inputs, extra))

        def traced(at: Callable[..., Any]) -> VectorMap:
            return autograd.make_vjp(autograd.grad(at))(flat)[0]

        if len(parts) == 1:
            return traced(parts[0][1])  # One trace of the gradient serves every product.
        return lambda vector: np.sum([share * traced(at)(vector) for share, at in parts], axis=0)
