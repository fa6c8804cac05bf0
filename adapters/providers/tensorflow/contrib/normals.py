"""Normal distributions over vectors."""

import math
from typing import Any

import tensorflow as tf
from tensorflow.python.ops.distributions.distribution import FULLY_REPARAMETERIZED, Distribution
from tensorflow.python.ops.distributions.kullback_leibler import RegisterKL

from ..op_count import count_more, counted_as, op_count
from .bijectors import diagonal_scale

_HALF_LOG_2_PI = 0.5 * math.log(2 * math.pi)


class _VectorNormal(Distribution):
    """`scale @ noise + loc`, where the scale is a linear operator."""

    def __init__(self, loc: Any, scale: Any, validate_args: bool, allow_nan_stats: bool, name: str):
        self.loc, self.scale = loc, scale
        super().__init__(
            scale.dtype, FULLY_REPARAMETERIZED, validate_args, allow_nan_stats, name=name
        )
        zeros = tf.zeros_like(scale.diag_part())
        self._center = zeros if loc is None else loc + zeros

    def _batch_shape(self) -> Any:
        return self._center.shape[:-1]

    def _batch_shape_tensor(self) -> Any:
        return tf.shape(self._center)[:-1]

    def _event_shape(self) -> Any:
        return self._center.shape[-1:]

    def _event_shape_tensor(self) -> Any:
        return tf.shape(self._center)[-1:]

    def _sample_n(self, n: Any, seed: int | None = None) -> Any:
        shape = tf.concat([[n], tf.shape(self._center)], 0)
        noise = tf.random_normal(shape, dtype=self.dtype, seed=seed)
        return self.scale.matvec(noise) + self._center

    def _log_prob(self, value: Any) -> Any:
        noise = self.scale.solvevec(value - self._center)
        of_noise = tf.reduce_sum(-0.5 * tf.square(noise) - _HALF_LOG_2_PI, -1)
        return of_noise - self.scale.log_abs_determinant()

    def _entropy(self) -> Any:
        of_noise = tf.reduce_sum(tf.ones_like(self._center), -1) * (0.5 + _HALF_LOG_2_PI)
        return of_noise + self.scale.log_abs_determinant()

    def _mean(self) -> Any:
        return self._center

    _mode = _mean

    def _covariance(self) -> Any:
        return self.scale.matmul(self.scale.to_dense(), adjoint_arg=True)

    def _variance(self) -> Any:
        return tf.matrix_diag_part(self._covariance())


class MultivariateNormalDiag(_VectorNormal):
    """Policies draw from this one, so it counts the ops of 1.15.

    The figures were measured there. They depend on which shapes are known as the graph is built.
    """

    def __init__(
        self,
        loc: Any = None,
        scale_diag: Any = None,
        scale_identity_multiplier: Any = None,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "MultivariateNormalDiag",
    ) -> None:
        loc, scale_diag = _tensors(loc, scale_diag)
        with counted_as(0):
            diagonal = diagonal_scale(scale_diag, scale_identity_multiplier)
            if scale_diag is None:
                diagonal = tf.ones_like(loc) * (1.0 if diagonal is None else diagonal)
            scale = tf.linalg.LinearOperatorDiag(diagonal)
            super().__init__(loc, scale, validate_args, allow_nan_stats, name)
        self._is_single = self._center.shape.ndims == 1
        self._is_open = _is_open(loc) or _is_open(diagonal)
        self._has_scales = self._is_open and diagonal.shape.ndims != 1
        self._open_scales = _is_open(diagonal) or (self._has_scales and _is_open(self._center))
        self._samples: list[Any] = []
        self._has_density = False
        count_more(40 if self._is_single else 43 + 4 * _is_open(loc) + 11 * _is_open(diagonal))

    def sample(self, sample_shape: Any = (), seed: int | None = None, name: str = "sample") -> Any:
        if tf.is_tensor(sample_shape) and tf.get_static_value(sample_shape) is None:
            before_draw, total = 16, 79 + 5 * self._has_scales
        else:
            before_draw, total = (13, 76) if self._is_open else (9, 62)
            if isinstance(sample_shape, int):
                before_draw, total = before_draw + 1, total + 1
        if seed is None and tf.get_default_graph().seed is not None and not tf.executing_eagerly():
            seed = op_count() + before_draw
        with counted_as(total + 5 * self._open_scales):
            self._samples.append(super().sample(sample_shape, seed, name))
        return self._samples[-1]

    def log_prob(self, value: Any, name: str = "log_prob") -> Any:
        with counted_as(0):
            densities = super().log_prob(value, name)
        if any(value is sample for sample in self._samples):
            count_more(11)
        else:
            count_more(55 + 5 * self._open_scales if _is_open(densities) else 45)
        count_more(0 if self._has_density else 21)
        self._has_density = True
        return densities

    def entropy(self, name: str = "entropy") -> Any:
        count_more(0 if self._has_density else 70)
        self._has_density = True
        with counted_as(18 if self._is_single else 28):
            return super().entropy(name)

    def mean(self, name: str = "mean") -> Any:
        with counted_as(8 if self._is_open else 1):
            return super().mean(name)

    mode = mean

    def _stddev(self) -> Any:
        return tf.abs(self.scale.diag)

    def _variance(self) -> Any:
        return tf.square(self.scale.diag)


class MultivariateNormalDiagWithSoftplusScale(MultivariateNormalDiag):
    def __init__(self, loc: Any, scale_diag: Any, **options: Any) -> None:
        super().__init__(loc, tf.nn.softplus(scale_diag), **options)


class MultivariateNormalTriL(_VectorNormal):
    def __init__(
        self,
        loc: Any = None,
        scale_tril: Any = None,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "MultivariateNormalTriL",
    ) -> None:
        loc, scale_tril = _tensors(loc, scale_tril)
        if scale_tril is None:
            scale_tril = tf.matrix_diag(tf.ones_like(loc))
        scale = tf.linalg.LinearOperatorLowerTriangular(scale_tril)
        super().__init__(loc, scale, validate_args, allow_nan_stats, name)


class MultivariateNormalFullCovariance(MultivariateNormalTriL):
    def __init__(self, loc: Any = None, covariance_matrix: Any = None, **options: Any) -> None:
        root = None if covariance_matrix is None else tf.cholesky(covariance_matrix)
        super().__init__(loc, root, **options)


def _is_open(tensor: Any) -> bool:
    return tensor is not None and not tensor.shape.is_fully_defined()


def _tensors(*values: Any) -> list[Any]:
    return [None if value is None else tf.convert_to_tensor(value) for value in values]


@RegisterKL(_VectorNormal, _VectorNormal)
def _divergence(a: Any, b: Any, name: str | None = None) -> Any:
    is_open = _is_open(a._center) or _is_open(b._center)
    with tf.name_scope(name, "kl_mvn"), counted_as(56 if is_open else 42):
        if isinstance(a, MultivariateNormalDiag) and isinstance(b, MultivariateNormalDiag):
            spread = tf.square(a.stddev() / b.stddev())
        else:
            spread = tf.reduce_sum(tf.square(b.scale.solve(a.scale.to_dense())), -1)
        gap = tf.square(b.scale.solvevec(b.mean() - a.mean()))
        volumes = b.scale.log_abs_determinant() - a.scale.log_abs_determinant()
        return volumes + 0.5 * tf.reduce_sum(spread + gap - 1, -1)
