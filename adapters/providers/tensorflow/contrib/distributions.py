"""Distributions that are made from others."""

from typing import Any

import numpy as np
import tensorflow as tf
from tensorflow.python.ops.distributions.categorical import Categorical
from tensorflow.python.ops.distributions.distribution import FULLY_REPARAMETERIZED, Distribution
from tensorflow.python.ops.distributions.kullback_leibler import RegisterKL, kl_divergence
from tensorflow.python.ops.distributions.normal import Normal

from ....hook.old_module import NotProvided
from .bijectors import Exp, Identity, has_constant_slope


class _Derived(Distribution):
    """It has the shapes of the distribution that it is made from."""

    def __init__(self, distribution: Any, name: str, dtype: Any = None, kind: Any = None) -> None:
        self.distribution = distribution
        super().__init__(
            dtype or distribution.dtype,
            kind or distribution.reparameterization_type,
            distribution.validate_args,
            distribution.allow_nan_stats,
            name=name,
        )

    def _batch_shape(self) -> Any:
        return self.distribution.batch_shape

    def _batch_shape_tensor(self) -> Any:
        return self.distribution.batch_shape_tensor()

    def _event_shape(self) -> Any:
        return self.distribution.event_shape

    def _event_shape_tensor(self) -> Any:
        return self.distribution.event_shape_tensor()


class TransformedDistribution(_Derived):
    """The distribution of `bijector.forward(x)`. Its methods pass conditions on to both parts."""

    def __init__(
        self,
        distribution: Any,
        bijector: Any = None,
        batch_shape: Any = None,
        event_shape: Any = None,
        validate_args: bool = False,
        name: str | None = None,
    ) -> None:
        if batch_shape is not None or event_shape is not None:
            raise NotProvided(
                "gymport's TransformedDistribution takes no batch_shape or event_shape. Give the "
                "distribution that shape, with Independent for the event."
            )
        self.bijector = Identity() if bijector is None else bijector
        super().__init__(distribution, name or self.bijector.name + distribution.name)

    def sample(
        self,
        sample_shape: Any = (),
        seed: int | None = None,
        name: str = "sample",
        bijector_kwargs: Any = None,
        distribution_kwargs: Any = None,
    ) -> Any:
        # The bijector remembers this very tensor, so `log_prob` of it needs no inverse.
        x = self.distribution.sample(sample_shape, seed, name, **distribution_kwargs or {})
        return self.bijector.forward(x, **bijector_kwargs or {})

    def log_prob(self, value: Any, name: str = "log_prob", **conditions: Any) -> Any:
        return self._call_log_prob(value, name, **conditions)

    def prob(self, value: Any, name: str = "prob", **conditions: Any) -> Any:
        return self._call_prob(value, name, **conditions)

    def _log_prob(
        self, y: Any, bijector_kwargs: Any = None, distribution_kwargs: Any = None
    ) -> Any:
        conditions = bijector_kwargs or {}
        x = self.bijector.inverse(y, **conditions)
        volume = self.bijector.inverse_log_det_jacobian(y, self.event_shape.ndims, **conditions)
        return self.distribution.log_prob(x, **distribution_kwargs or {}) + volume

    def _cdf(self, y: Any) -> Any:
        return self.distribution.cdf(self.bijector.inverse(y))

    def _entropy(self) -> Any:
        if not has_constant_slope(self.bijector):
            raise NotImplementedError("entropy needs a bijector whose Jacobian is constant.")
        shape = tf.concat([self.batch_shape_tensor(), self.event_shape_tensor()], 0)
        anywhere, rank = tf.zeros(shape, self.dtype), self.event_shape.ndims
        return self.distribution.entropy() - self.bijector.inverse_log_det_jacobian(anywhere, rank)


class Independent(_Derived):
    """Counts the last axes of a distribution's batch as its event."""

    def __init__(
        self,
        distribution: Any,
        reinterpreted_batch_ndims: int | None = None,
        validate_args: bool = False,
        name: str | None = None,
    ) -> None:
        if reinterpreted_batch_ndims is None:
            reinterpreted_batch_ndims = max(distribution.batch_shape.ndims - 1, 0)
        self.reinterpreted_batch_ndims = reinterpreted_batch_ndims
        self._cut = distribution.batch_shape.ndims - reinterpreted_batch_ndims
        super().__init__(distribution, name or f"Independent{distribution.name}")

    def _batch_shape(self) -> Any:
        return super()._batch_shape()[: self._cut]

    def _batch_shape_tensor(self) -> Any:
        return super()._batch_shape_tensor()[: self._cut]

    def _event_shape(self) -> Any:
        return super()._batch_shape()[self._cut :].concatenate(super()._event_shape())

    def _event_shape_tensor(self) -> Any:
        moved = super()._batch_shape_tensor()[self._cut :]
        return tf.concat([moved, super()._event_shape_tensor()], 0)

    def _total(self, values: Any) -> Any:
        return tf.reduce_sum(values, list(range(-self.reinterpreted_batch_ndims, 0)))

    def _sample_n(self, n: Any, seed: int | None = None) -> Any:
        return self.distribution.sample(n, seed)

    def _log_prob(self, value: Any) -> Any:
        return self._total(self.distribution.log_prob(value))

    def _entropy(self) -> Any:
        return self._total(self.distribution.entropy())

    def _mean(self) -> Any:
        return self.distribution.mean()

    def _mode(self) -> Any:
        return self.distribution.mode()

    def _stddev(self) -> Any:
        return self.distribution.stddev()


@RegisterKL(Independent, Independent)
def _of_independents(a: Any, b: Any, name: str | None = None) -> Any:
    return a._total(kl_divergence(a.distribution, b.distribution, name=name))


class _OverClasses(_Derived):
    """Its events are vectors with a number for each class."""

    def __init__(self, logits: Any, probs: Any, name: str, dtype: Any, kind: Any = None) -> None:
        classes = Categorical(logits, probs)
        self.logits, self.probs, self.event_size = classes.logits, classes.probs, classes.event_size
        super().__init__(classes, name, dtype or self.logits.dtype, kind)

    def _event_shape(self) -> Any:
        return self.logits.shape[-1:]

    def _event_shape_tensor(self) -> Any:
        return tf.shape(self.logits)[-1:]


class OneHotCategorical(_OverClasses):
    def __init__(
        self,
        logits: Any = None,
        probs: Any = None,
        dtype: Any = tf.int32,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "OneHotCategorical",
    ) -> None:
        super().__init__(logits, probs, name, dtype)

    def _sample_n(self, n: Any, seed: int | None = None) -> Any:
        return tf.one_hot(self.distribution.sample(n, seed), self.event_size, dtype=self.dtype)

    def _log_prob(self, value: Any) -> Any:
        chosen = tf.cast(value, self.logits.dtype)
        return tf.reduce_sum(tf.math.multiply_no_nan(tf.nn.log_softmax(self.logits), chosen), -1)

    def _entropy(self) -> Any:
        return self.distribution.entropy()

    def _mode(self) -> Any:
        return tf.one_hot(self.distribution.mode(), self.event_size, dtype=self.dtype)


@RegisterKL(OneHotCategorical, OneHotCategorical)
def _of_one_hots(a: Any, b: Any, name: str | None = None) -> Any:
    return kl_divergence(a.distribution, b.distribution, name=name)


class ExpRelaxedOneHotCategorical(_OverClasses):
    """The logarithm of a Gumbel softmax."""

    def __init__(
        self,
        temperature: Any,
        logits: Any = None,
        probs: Any = None,
        dtype: Any = None,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "ExpRelaxedOneHotCategorical",
    ) -> None:
        super().__init__(logits, probs, name, dtype, FULLY_REPARAMETERIZED)
        self.temperature = tf.convert_to_tensor(temperature, self.dtype)

    def _sample_n(self, n: Any, seed: int | None = None) -> Any:
        shape, least = (
            tf.concat([[n], tf.shape(self.logits)], 0),
            np.finfo(self.dtype.as_numpy_dtype).tiny,
        )
        gumbel = -tf.log(-tf.log(tf.random_uniform(shape, least, 1.0, self.dtype, seed)))
        return tf.nn.log_softmax((gumbel + self.logits) / self.temperature[..., None])

    def _log_prob(self, value: Any) -> Any:
        classes = tf.cast(self.event_size, self.dtype)
        scores = tf.nn.log_softmax(self.logits - value * self.temperature[..., None])
        constant = tf.lgamma(classes) + (classes - 1) * tf.log(self.temperature)
        return constant + tf.reduce_sum(scores, -1)


class RelaxedOneHotCategorical(TransformedDistribution):
    """A Gumbel softmax."""

    def __init__(self, *args: Any, name: str = "RelaxedOneHotCategorical", **options: Any) -> None:
        super().__init__(ExpRelaxedOneHotCategorical(*args, **options), Exp(), name=name)


class NormalWithSoftplusScale(Normal):
    def __init__(self, loc: Any, scale: Any, **options: Any) -> None:
        super().__init__(loc, tf.nn.softplus(scale), **options)
