"""The tf algorithms and optimizers: other signatures, another sampler, and two more columns."""

import functools
from collections.abc import Callable, Mapping
from typing import Any

from gymport.common.errors import UsageError

from ...api.serializable import Serializable
from ..notices import unknown_keywords, without_effect
from ..training import algorithms, base, conjugate_gradient, first_order
from ..training.updates import Adam
from .samplers import BatchSampler, VectorizedSampler


class ConjugateGradientOptimizer(conjugate_gradient.ConjugateGradientOptimizer):
    def __init__(
        self,
        cg_iters: int = 10,
        reg_coeff: float = 1e-5,
        subsample_factor: float = 1.0,
        backtrack_ratio: float = 0.8,
        max_backtracks: int = 15,
        debug_nan: bool = False,
        accept_violation: bool = False,
        hvp_approach: Any = None,
        num_slices: int = 1,
    ) -> None:
        Serializable.quick_init(self, locals())
        if debug_nan:
            raise UsageError("debug_nan opened a debugger, which gymport does not. Leave it out.")
        search = cg_iters, reg_coeff, subsample_factor, backtrack_ratio, max_backtracks
        super().__init__(*search, accept_violation, hvp_approach, num_slices)


class FirstOrderOptimizer(first_order.FirstOrderOptimizer):
    def __init__(
        self,
        tf_optimizer_cls: Any = None,
        tf_optimizer_args: Mapping[str, Any] | None = None,
        max_epochs: int = 1000,
        tolerance: float = 1e-6,
        batch_size: int | None = 32,
        callback: Callable[..., Any] | None = None,
        verbose: bool = False,
        **kwargs: Any,
    ) -> None:
        Serializable.quick_init(self, locals())
        unknown_keywords(self, kwargs, " outside tf_optimizer_args")
        settings = {"learning_rate": 1e-3, **(tf_optimizer_args or {})}
        rate = settings.pop("learning_rate")
        method = functools.partial(tf_optimizer_cls or Adam, **settings)
        super().__init__(method, rate, max_epochs, tolerance, batch_size, callback, verbose)


class BatchPolopt(base.BatchPolopt):
    """Calls `init_opt` when it is built, and by default samples from copies of the env."""

    def __init__(
        self,
        env: Any,
        policy: Any,
        baseline: Any,
        *args: Any,
        fixed_horizon: bool = False,
        sampler_cls: type | None = None,
        force_batch_sampler: bool = False,
        **kwargs: Any,
    ) -> None:
        if sampler_cls is None:
            side_by_side = policy.vectorized and not force_batch_sampler
            sampler_cls = VectorizedSampler if side_by_side else BatchSampler
        kwargs["sampler_cls"] = sampler_cls
        super().__init__(env, policy, baseline, *args, **kwargs)
        self.fixed_horizon = fixed_horizon
        if fixed_horizon:
            without_effect(self, ["fixed_horizon"])
        if sampler_cls is VectorizedSampler and not self.whole_paths:
            without_effect(self, ["whole_paths=False without force_batch_sampler"])
        self.init_opt()
        self._prepared = True

    def __getstate__(self) -> dict[str, Any]:
        # A pickled optimizer forgets its problem.
        return vars(self) | {"_prepared": False}

    def __setstate__(self, state: Mapping[str, Any]) -> None:
        vars(self).update(state)

    def train(self, sess: Any = None) -> None:
        """Each call begins at `start_itr`, but for a snapshot's first. A session is not needed."""
        if self._prepared:
            self.current_itr = self.start_itr
        else:
            self.init_opt()
            self._prepared = True
        self.start_worker()
        self._run_iterations(timed=True)


class NPO(algorithms.NPO, BatchPolopt):
    def __init__(
        self,
        optimizer: Any = None,
        optimizer_args: Mapping[str, Any] | None = None,
        step_size: float = 0.01,
        **kwargs: Any,
    ) -> None:
        if "truncate_local_is_ratio" in kwargs:
            without_effect(self, ["truncate_local_is_ratio"])
            del kwargs["truncate_local_is_ratio"]
        super().__init__(optimizer, optimizer_args, step_size, **kwargs)


class TRPO(algorithms.TRPO, NPO):
    _optimizer_class = ConjugateGradientOptimizer


class VPG(algorithms.VPG, BatchPolopt):
    _optimizer_class = FirstOrderOptimizer
