"""Optimizers of `tf.contrib.opt`."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import scipy.optimize
import tensorflow as tf
from tensorflow.python.ops import gen_training_ops

from ....hook.old_module import NotProvided
from ..op_count import count_more


class ScipyOptimizerInterface:
    """Minimises a loss with `scipy.optimize.minimize`, and stores the result in the variables."""

    def __init__(
        self,
        loss: Any,
        var_list: Sequence[Any] | None = None,
        equalities: Sequence[Any] | None = None,
        inequalities: Sequence[Any] | None = None,
        var_to_bounds: dict[Any, Any] | None = None,
        **optimizer_kwargs: Any,
    ) -> None:
        self.optimizer_kwargs = optimizer_kwargs
        self._vars = list(tf.trainable_variables() if var_list is None else var_list)
        self._shapes = [variable.shape.as_list() for variable in self._vars]
        self._bounds = None if var_to_bounds is None else self._flat_bounds(var_to_bounds)
        self._loss = self._with_slopes(loss)
        self._constraints = [
            (kind, self._with_slopes(constraint))
            for kind, constraints in (("eq", equalities), ("ineq", inequalities))
            for constraint in constraints or ()
        ]
        self._results = [tf.placeholder(variable.dtype.base_dtype) for variable in self._vars]
        self._store = list(map(tf.assign, self._vars, self._results))

    def _with_slopes(self, value: Any) -> list[Any]:
        return [value, *tf.gradients(value, self._vars, unconnected_gradients="zero")]

    def _flat_bounds(self, bounds: dict[Any, Any]) -> list[tuple[float, float]]:
        pairs = [bounds.get(variable, (-np.inf, np.inf)) for variable in self._vars]
        ends = [
            _flatten(map(np.broadcast_to, end, self._shapes)) for end in zip(*pairs, strict=True)
        ]
        return list(zip(*ends, strict=True))

    def _feed(self, keys: Sequence[Any], point: np.ndarray) -> dict[Any, np.ndarray]:
        ends = np.cumsum([np.prod(shape, dtype=int) for shape in self._shapes])
        return dict(zip(keys, map(np.reshape, np.split(point, ends), self._shapes), strict=True))

    def minimize(
        self,
        session: Any = None,
        feed_dict: dict[Any, Any] | None = None,
        fetches: Sequence[Any] | None = None,
        step_callback: Callable[..., Any] | None = None,
        loss_callback: Callable[..., Any] | None = None,
        **run_kwargs: Any,
    ) -> None:
        """`loss_callback` gets the `fetches` at each evaluation, and `step_callback` each point."""
        session = session or tf.get_default_session()

        def run(tensors: Any, point: np.ndarray) -> Any:
            return session.run(tensors, {**self._feed(self._vars, point), **(feed_dict or {})})

        def objective(point: np.ndarray) -> tuple[float, np.ndarray]:
            (loss, *slopes), fetched = run([self._loss, list(fetches or ())], point)
            if loss_callback:
                loss_callback(*fetched)
            return np.asarray(loss).item(), _flatten(slopes)

        def constraint(kind: str, tensors: list[Any]) -> dict[str, Any]:
            return {
                "type": kind,
                "fun": lambda point: run(tensors[0], point),
                "jac": lambda point: _flatten(run(tensors[1:], point)),
            }

        result = scipy.optimize.minimize(
            objective,
            _flatten(session.run(self._vars)),
            jac=True,
            callback=step_callback,
            bounds=self._bounds,
            constraints=[constraint(*each) for each in self._constraints],
            **{"method": "L-BFGS-B", **self.optimizer_kwargs},
        )
        session.run(self._store, self._feed(self._results, result.x), **run_kwargs)


def _flatten(arrays: Any) -> np.ndarray:
    return np.concatenate([np.ravel(array) for array in arrays]).astype(np.float64)


class NadamOptimizer(tf.train.AdamOptimizer):
    """Adam with Nesterov's momentum."""

    def _step(self, kernel: Any, slope: Any, variable: Any, handle: Any) -> Any:
        state = variable, self.get_slot(variable, "m"), self.get_slot(variable, "v")
        rates = self._lr_t, self._beta1_t, self._beta2_t, self._epsilon_t
        numbers = (tf.cast(x, slope.dtype) for x in (*self._get_beta_accumulators(), *rates))
        return kernel(*map(handle, state), *numbers, slope, self._use_locking, use_nesterov=True)

    def _apply_dense(self, grad: Any, var: Any) -> Any:
        return self._step(gen_training_ops.apply_adam, grad, var, lambda x: x).op

    def _resource_apply_dense(self, grad: Any, var: Any) -> Any:
        return self._step(gen_training_ops.resource_apply_adam, grad, var, lambda x: x.handle)

    def _apply_sparse_shared(self, *args: Any) -> Any:
        raise NotProvided("gymport's NadamOptimizer takes no sparse gradients.")


class DecoupledWeightDecayExtension:
    """Goes before an optimizer among a class's bases, and shrinks the weights before each step."""

    def __init__(self, weight_decay: Any, **kwargs: Any) -> None:
        self._weight_decay, self._decayed = weight_decay, None
        super().__init__(**kwargs)

    def minimize(self, *args: Any, decay_var_list: Any = None, **kwargs: Any) -> Any:
        """Every variable decays, since `apply_gradients` forgot the list that was given here."""
        return super().minimize(*args, **kwargs)  # type: ignore[misc]

    def apply_gradients(
        self,
        grads_and_vars: Any,
        global_step: Any = None,
        name: Any = None,
        decay_var_list: Any = None,
    ) -> Any:
        self._decayed = decay_var_list
        return super().apply_gradients(grads_and_vars, global_step, name)  # type: ignore[misc]

    def _prepare(self) -> None:
        self._decay = self._weight_decay() if callable(self._weight_decay) else self._weight_decay
        count_more(not tf.is_tensor(self._decay))
        super()._prepare()  # type: ignore[misc]

    def _after_decay(self, step: str, slope: Any, variable: Any) -> Any:
        decays = not self._decayed or variable in self._decayed
        first = [variable.assign_sub(self._decay * variable)] if decays else []
        with tf.control_dependencies(first):
            return getattr(super(), step)(slope, variable)

    def _apply_dense(self, grad: Any, var: Any) -> Any:
        return self._after_decay("_apply_dense", grad, var)

    def _resource_apply_dense(self, grad: Any, var: Any) -> Any:
        return self._after_decay("_resource_apply_dense", grad, var)

    def _apply_sparse(self, *args: Any) -> Any:
        raise NotProvided("gymport's optimizers with weight decay take no sparse gradients.")

    _resource_apply_sparse = _apply_sparse


def extend_with_decoupled_weight_decay(base_optimizer: type) -> type:
    """A version of an optimizer class whose first argument is `weight_decay`."""

    def __init__(self: Any, weight_decay: Any, *args: Any, **kwargs: Any) -> None:
        self._weight_decay, self._decayed = weight_decay, None
        base_optimizer.__init__(self, *args, **kwargs)  # type: ignore[misc]

    name = base_optimizer.__name__.replace("Optimizer", "WOptimizer")
    members = {"__init__": __init__, "__module__": __name__}
    return type(name, (DecoupledWeightDecayExtension, base_optimizer), members)


class AdamWOptimizer(extend_with_decoupled_weight_decay(tf.train.AdamOptimizer)):  # type: ignore[misc]
    """Adam with decoupled weight decay."""

    def __init__(self, *args: Any, name: str = "AdamW", **kwargs: Any) -> None:
        super().__init__(*args, name=name, **kwargs)


class MomentumWOptimizer(extend_with_decoupled_weight_decay(tf.train.MomentumOptimizer)):  # type: ignore[misc]
    """Momentum with decoupled weight decay."""

    def __init__(self, *args: Any, name: str = "MomentumW", **kwargs: Any) -> None:
        super().__init__(*args, name=name, **kwargs)
