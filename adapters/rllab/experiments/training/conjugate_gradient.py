"""TRPO's optimizer: a natural-gradient direction, then a search along it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from gymport.common.arguments import real_number, whole_number
from gymport.common.errors import UsageError

from ...api import logger
from ...api.serializable import Serializable
from ..models.parameters import Parameterized
from ..notices import without_effect
from .objective import Inputs, Objective, VectorMap

_MAX_COUNT = 1_000_000


def cg(f_Ax: VectorMap, b: np.ndarray, cg_iters: int = 10, residual_tol: float = 1e-10) -> Any:
    """Approximately solve A x = b, for a positive definite A given as a function."""
    # SciPy's solver stops by other rules, and its result would differ from rllab's.
    solution, residual, direction = np.zeros_like(b), b, b
    squared = residual @ residual
    for _ in range(cg_iters):
        image = f_Ax(direction)
        length = squared / (direction @ image)
        solution = solution + length * direction
        residual = residual - length * image
        squared, before = residual @ residual, squared
        if squared < residual_tol:
            break
        direction = residual + squared / before * direction
    return solution


class PerlmutterHvp(Serializable):
    """Exact products of the constraint's Hessian with a vector."""

    def __init__(self, num_slices: int = 1) -> None:
        Serializable.quick_init(self, locals())
        self.num_slices = whole_number("num_slices", num_slices, 1, _MAX_COUNT)

    def product(self, constraint: Objective, inputs: Inputs, extra: Inputs) -> VectorMap:
        return constraint.hessian_product(inputs, extra)


class FiniteDifferenceHvp(Serializable):
    """Products of the constraint's Hessian with a vector, from a difference of gradients."""

    def __init__(
        self,
        base_eps: float = 1e-8,
        symmetric: bool = True,
        grad_clip: float | None = None,
        num_slices: int = 1,
    ) -> None:
        Serializable.quick_init(self, locals())
        self.base_eps, self.symmetric = real_number("base_eps", base_eps, 1e-30), symmetric
        self.num_slices = whole_number("num_slices", num_slices, 1, _MAX_COUNT)
        if grad_clip is not None:
            without_effect(self, ["grad_clip"])

    def product(self, constraint: Objective, inputs: Inputs, extra: Inputs) -> VectorMap:
        # rllab rounds the width to single precision.
        width = float(np.float32(self.base_eps / (np.linalg.norm(constraint.parameters()) + 1e-8)))

        def moved(offset: Any) -> np.ndarray:
            return constraint.gradient(inputs, extra, offset)

        if self.symmetric:
            return lambda vector: (moved(width * vector) - moved(-width * vector)) / (2 * width)
        here = moved(0)
        return lambda vector: (moved(width * vector) - here) / width


class ConjugateGradientOptimizer(Serializable):
    """Lowers a loss while a constraint stays below a bound."""

    def __init__(
        self,
        cg_iters: int = 10,
        reg_coeff: float = 1e-5,
        subsample_factor: float = 1.0,
        backtrack_ratio: float = 0.8,
        max_backtracks: int = 15,
        accept_violation: bool = False,
        hvp_approach: PerlmutterHvp | FiniteDifferenceHvp | None = None,
        num_slices: int = 1,
    ) -> None:
        Serializable.quick_init(self, locals())
        self._cg_iters = whole_number("cg_iters", cg_iters, 1, _MAX_COUNT)
        self._reg_coeff = real_number("reg_coeff", reg_coeff, 0)
        self._subsample_factor = real_number("subsample_factor", subsample_factor, 0)
        self._backtrack_ratio = real_number("backtrack_ratio", backtrack_ratio, 0)
        self._max_backtracks = whole_number("max_backtracks", max_backtracks, 1, _MAX_COUNT)
        self._accept_violation = accept_violation
        self._num_slices = whole_number("num_slices", num_slices, 1, _MAX_COUNT)
        self._hvp_approach = hvp_approach or PerlmutterHvp(num_slices)
        if not isinstance(self._hvp_approach, PerlmutterHvp | FiniteDifferenceHvp):
            raise UsageError(
                f"hvp_approach is PerlmutterHvp() or FiniteDifferenceHvp(), not {hvp_approach}."
            )

    def update_opt(
        self,
        loss: Callable[..., Any],
        target: Parameterized,
        leq_constraint: tuple[Callable[..., Any], float],
        constraint_name: str = "constraint",
        both: Callable[..., Any] | None = None,
    ) -> None:
        """Set the problem. `both` gives the loss and the constraint at less cost than two calls."""
        constraint, self._bound = leq_constraint
        self._target, self._constraint_name = target, constraint_name
        self._loss = Objective(loss, target, self._num_slices)
        self._constraint = Objective(constraint, target, self._hvp_approach.num_slices)
        self._both = Objective(
            both or (lambda *inputs: (loss(*inputs), constraint(*inputs))), target, self._num_slices
        )

    def loss_and_constraint(self, inputs: Inputs, extra_inputs: Inputs | None = None) -> Any:
        return self._both.value(inputs, extra_inputs or ())

    def loss(self, inputs: Inputs, extra_inputs: Inputs | None = None) -> float:
        return self.loss_and_constraint(inputs, extra_inputs)[0]

    def constraint_val(self, inputs: Inputs, extra_inputs: Inputs | None = None) -> float:
        return self.loss_and_constraint(inputs, extra_inputs)[1]

    def _subsample(self, inputs: Inputs) -> Inputs:
        if self._subsample_factor >= 1:
            return inputs
        count = len(inputs[0])
        chosen = np.random.choice(count, int(count * self._subsample_factor), replace=False)
        if not chosen.size:
            raise UsageError(
                f"subsample_factor={self._subsample_factor} leaves none of {count} samples."
            )
        return [column[chosen] for column in inputs]

    def _full_step(self, inputs: Inputs, extra: Inputs) -> np.ndarray:
        """The step at which the constraint, taken as quadratic, reaches its bound."""
        product = self._hvp_approach.product(self._constraint, self._subsample(inputs), extra)

        def curvature(vector: np.ndarray) -> np.ndarray:
            return product(vector) + self._reg_coeff * vector

        direction = cg(curvature, self._loss.gradient(inputs, extra), self._cg_iters)
        length = np.sqrt(2 * self._bound / (direction @ curvature(direction) + 1e-8))
        return direction if np.isnan(length) else length * direction

    def optimize(self, inputs: Inputs, extra_inputs: Inputs | None = None) -> None:
        start, loss_before = self._loss.parameters(), self.loss(inputs, extra_inputs)
        # A gradient of zero leads to NaN, which the search below rejects.
        with np.errstate(invalid="ignore", divide="ignore", over="ignore"):
            step = self._full_step(inputs, extra_inputs or ())
            for tries in range(self._max_backtracks):
                candidate = start - self._backtrack_ratio**tries * step
                self._target.set_param_values(candidate, trainable=True)
                loss, constraint = self.loss_and_constraint(inputs, extra_inputs)
                if loss < loss_before and constraint <= self._bound:
                    break
        logger.log(f"backtrack iters: {tries}")
        if not (self._accept_violation or (loss < loss_before and constraint < self._bound)):
            logger.log(
                f"step rejected: the loss went from {loss_before:g} to {loss:g}, with "
                f"{self._constraint_name} {constraint:g} against a bound of {self._bound:g}"
            )
            self._target.set_param_values(start, trainable=True)
