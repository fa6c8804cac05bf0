"""TRPO and VPG. Each states its loss as a function, which its optimizer differentiates."""

from collections.abc import Mapping
from typing import Any

import autograd.numpy as anp

from gymport.common.arguments import real_number
from gymport.common.errors import UsageError

from ...api import logger
from ...api.serializable import Serializable
from ..notices import without_effect
from .base import BatchPolopt
from .conjugate_gradient import ConjugateGradientOptimizer
from .first_order import FirstOrderOptimizer


class _PolicyGradient(BatchPolopt):
    """Its inputs are observations, actions, advantages, and the infos that `_info_keys` names."""

    optimizer: Any

    def _use_optimizer(self, optimizer: Any, kind: type) -> None:
        if not isinstance(optimizer, kind):
            raise UsageError(
                f"{type(self).__name__} needs optimizer={kind.__name__}(...), not {optimizer!r}."
            )
        self.optimizer = optimizer

    def _info_keys(self) -> list[str]:
        return [*self.policy.state_info_keys, *self.policy.distribution.dist_info_keys]

    def _inputs(self, samples_data: Mapping[str, Any]) -> tuple[Any, ...]:
        steps = [samples_data[key] for key in ("observations", "actions", "advantages")]
        return *steps, *(samples_data["agent_infos"][key] for key in self._info_keys())

    def _distributions(self, inputs: tuple[Any, ...]) -> tuple[Any, Any]:
        """The distributions that the actions came from, and those of the present policy."""
        # A subclass of VPG leaves out the old distribution, which its loss does not need.
        recorded = dict(zip(self._info_keys(), inputs[3:], strict=False))
        state = {key: recorded[key] for key in self.policy.state_info_keys}
        return recorded, self.policy.dist_info_sym(inputs[0], state)


class NPO(_PolicyGradient):
    """Raises the expected advantage while the mean KL divergence stays below `step_size`."""

    truncate_local_is_ratio: float | None = None

    def __init__(
        self,
        optimizer: Any = None,
        optimizer_args: Mapping[str, Any] | None = None,
        step_size: float = 0.01,
        truncate_local_is_ratio: float | None = None,
        **kwargs: Any,
    ) -> None:
        self._use_optimizer(optimizer, ConjugateGradientOptimizer)
        self.step_size = real_number("step_size", step_size, 0)
        self.truncate_local_is_ratio = truncate_local_is_ratio
        super().__init__(**kwargs)

    def _surrogate(self, inputs: tuple[Any, ...], old: Any, new: Any) -> Any:
        ratios = self.policy.distribution.likelihood_ratio_sym(inputs[1], old, new)
        if self.truncate_local_is_ratio is not None:
            ratios = anp.minimum(ratios, self.truncate_local_is_ratio)
        return -anp.mean(ratios * inputs[2])

    def _loss(self, *inputs: Any) -> Any:
        return self._surrogate(inputs, *self._distributions(inputs))

    def _mean_kl(self, *inputs: Any) -> Any:
        return anp.mean(self.policy.distribution.kl_sym(*self._distributions(inputs)))

    def _loss_and_mean_kl(self, *inputs: Any) -> tuple[Any, Any]:
        old, new = self._distributions(inputs)
        return self._surrogate(inputs, old, new), self.policy.distribution.kl_sym(old, new).mean()

    def init_opt(self) -> None:
        constraint = self._mean_kl, self.step_size
        self.optimizer.update_opt(
            self._loss, self.policy, constraint, "mean KL", both=self._loss_and_mean_kl
        )

    def optimize_policy(self, itr: int, samples_data: dict[str, Any]) -> None:
        inputs = self._inputs(samples_data)
        loss_before, kl_before = self.optimizer.loss_and_constraint(inputs)
        self.optimizer.optimize(inputs)
        loss_after, kl_after = self.optimizer.loss_and_constraint(inputs)
        _record(LossBefore=loss_before, LossAfter=loss_after, MeanKLBefore=kl_before)
        _record(MeanKL=kl_after, dLoss=loss_before - loss_after)


class TRPO(NPO):
    """Trust region policy optimization."""

    _optimizer_class: type = ConjugateGradientOptimizer

    def __init__(
        self, optimizer: Any = None, optimizer_args: Mapping[str, Any] | None = None, **kwargs: Any
    ) -> None:
        super().__init__(_optimizer(self, optimizer, optimizer_args, {}), **kwargs)


class VPG(_PolicyGradient, Serializable):
    """Vanilla policy gradient. By default it takes one Adam step on each whole batch."""

    _optimizer_class: type = FirstOrderOptimizer

    def __init__(
        self,
        env: Any,
        policy: Any,
        baseline: Any,
        optimizer: Any = None,
        optimizer_args: Mapping[str, Any] | None = None,
        **kwargs: Any,
    ) -> None:
        Serializable.quick_init(self, locals())
        one_step = {"batch_size": None, "max_epochs": 1}
        self._use_optimizer(
            _optimizer(self, optimizer, optimizer_args, one_step), FirstOrderOptimizer
        )
        super().__init__(env=env, policy=policy, baseline=baseline, **kwargs)

    def _loss(self, *inputs: Any) -> Any:
        _, new = self._distributions(inputs)
        return -anp.mean(self.policy.distribution.log_likelihood_sym(inputs[1], new) * inputs[2])

    def init_opt(self) -> None:
        self.optimizer.update_opt(self._loss, self.policy)

    def optimize_policy(self, itr: int, samples_data: dict[str, Any]) -> None:
        inputs = self._inputs(samples_data)
        loss_before = self.optimizer.loss(inputs)
        self.optimizer.optimize(inputs)
        _record(LossBefore=loss_before, LossAfter=self.optimizer.loss(inputs))
        divergences = self.policy.distribution.kl_sym(*self._distributions(inputs))
        _record(MeanKL=divergences.mean(), MaxKL=divergences.max())

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"current_itr": self.current_itr, "n_itr": self.n_itr}

    def __setstate__(self, state: Mapping[str, Any]) -> None:
        super().__setstate__(state)
        vars(self).update({name: state[name] for name in ("current_itr", "n_itr") if name in state})
        if "__args" in state:
            # The sampler was made for the twin from which this object took its attributes.
            self.sampler.algo = self


def _optimizer(
    algo: TRPO | VPG, given: Any, arguments: Mapping[str, Any] | None, defaults: dict[str, Any]
) -> Any:
    if given is None:
        return algo._optimizer_class(**{**defaults, **(arguments or {})})
    if arguments:
        without_effect(algo, ["optimizer_args beside an optimizer"])
    return given


def _record(**columns: Any) -> None:
    for name, value in columns.items():
        logger.record_tabular(name, value)
