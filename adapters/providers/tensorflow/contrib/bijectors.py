"""Invertible maps that know their Jacobian's determinant, for transformed distributions."""

from collections.abc import Sequence
from typing import Any

import tensorflow as tf
from tensorflow.python.ops.distributions import bijector_impl
from tensorflow.python.ops.distributions.util import softplus_inverse


class Bijector(bijector_impl.Bijector):
    """The base class. It also takes the calls from before 1.9, where `event_ndims` was fixed."""

    def __init__(self, *args: Any, event_ndims: int | None = None, **kwargs: Any) -> None:
        if event_ndims is not None or not (args or any(x.endswith("_ndims") for x in kwargs)):
            kwargs["forward_min_event_ndims"] = event_ndims or 0
        super().__init__(*args, **kwargs)

    def forward(self, x: Any, name: str = "forward", **conditions: Any) -> Any:
        return self._call_forward(x, name, **conditions)

    def inverse(self, y: Any, name: str = "inverse", **conditions: Any) -> Any:
        return self._call_inverse(y, name, **conditions)

    def forward_log_det_jacobian(
        self,
        x: Any,
        event_ndims: Any = None,
        name: str = "forward_log_det_jacobian",
        **conditions: Any,
    ) -> Any:
        rank = self.forward_min_event_ndims if event_ndims is None else event_ndims
        return self._call_forward_log_det_jacobian(x, rank, name, **conditions)

    def inverse_log_det_jacobian(
        self,
        y: Any,
        event_ndims: Any = None,
        name: str = "inverse_log_det_jacobian",
        **conditions: Any,
    ) -> Any:
        rank = self.inverse_min_event_ndims if event_ndims is None else event_ndims
        return self._call_inverse_log_det_jacobian(y, rank, name, **conditions)


class Identity(Bijector):
    def __init__(self, validate_args: bool = False, name: str = "identity", **early: Any) -> None:
        super().__init__(validate_args=validate_args, name=name, **early)

    def _forward(self, x: Any) -> Any:
        return x

    _inverse = _forward

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        return tf.zeros([], x.dtype)


class Exp(Bijector):
    def __init__(self, validate_args: bool = False, name: str = "exp", **early: Any) -> None:
        super().__init__(validate_args=validate_args, name=name, **early)

    def _forward(self, x: Any) -> Any:
        return tf.exp(x)

    def _inverse(self, y: Any) -> Any:
        return tf.log(y)

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        return x


class Sigmoid(Bijector):
    def __init__(self, validate_args: bool = False, name: str = "sigmoid") -> None:
        super().__init__(validate_args=validate_args, name=name)

    def _forward(self, x: Any) -> Any:
        return tf.sigmoid(x)

    def _inverse(self, y: Any) -> Any:
        return tf.log(y) - tf.log1p(-y)

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        return tf.log_sigmoid(x) + tf.log_sigmoid(-x)


class Softplus(Bijector):
    def __init__(
        self,
        hinge_softness: Any = None,
        validate_args: bool = False,
        name: str = "softplus",
        **early: Any,
    ) -> None:
        self.hinge_softness = 1.0 if hinge_softness is None else hinge_softness
        super().__init__(validate_args=validate_args, name=name, **early)

    def _forward(self, x: Any) -> Any:
        return tf.nn.softplus(x / self.hinge_softness) * self.hinge_softness

    def _inverse(self, y: Any) -> Any:
        return softplus_inverse(y / self.hinge_softness) * self.hinge_softness

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        return tf.log_sigmoid(x / self.hinge_softness)


class AffineScalar(Bijector):
    """`scale * x + shift`, for each number by itself."""

    def __init__(
        self,
        shift: Any = None,
        scale: Any = None,
        validate_args: bool = False,
        name: str = "affine_scalar",
    ) -> None:
        self.shift = 0.0 if shift is None else shift
        self.scale = 1.0 if scale is None else scale
        super().__init__(validate_args=validate_args, name=name)

    def _forward(self, x: Any) -> Any:
        return x * self.scale + self.shift

    def _inverse(self, y: Any) -> Any:
        return (y - self.shift) / self.scale

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        return tf.log(tf.abs(tf.cast(self.scale, x.dtype)))


class Affine(Bijector):
    """`scale @ x + shift`, where the matrix is the sum of the parts that are given."""

    def __init__(
        self,
        shift: Any = None,
        scale_identity_multiplier: Any = None,
        scale_diag: Any = None,
        scale_tril: Any = None,
        *,
        validate_args: bool = False,
        name: str = "affine",
    ) -> None:
        self.shift = 0.0 if shift is None else shift
        self._diagonal = diagonal_scale(scale_diag, scale_identity_multiplier)
        self._triangle = None if scale_tril is None else tf.matrix_band_part(scale_tril, -1, 0)
        if self._triangle is not None:
            own = tf.matrix_diag_part(self._triangle)
            self._diagonal = own if self._diagonal is None else own + self._diagonal
            self._triangle = tf.matrix_set_diag(self._triangle, self._diagonal)
        elif self._diagonal is None:
            self._diagonal = 1.0
        super().__init__(event_ndims=1, validate_args=validate_args, name=name)

    def _forward(self, x: Any) -> Any:
        if self._triangle is None:
            return x * self._diagonal + self.shift
        return tf.linalg.matvec(self._triangle, x) + self.shift

    def _inverse(self, y: Any) -> Any:
        if self._triangle is None:
            return (y - self.shift) / self._diagonal
        return tf.linalg.triangular_solve(self._triangle, (y - self.shift)[..., None])[..., 0]

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        diagonal = tf.ones(tf.shape(x)[-1:], x.dtype) * self._diagonal
        return tf.reduce_sum(tf.log(tf.abs(diagonal)), -1)


def diagonal_scale(diagonal: Any, multiplier: Any) -> Any:
    """The diagonal of `diag(diagonal) + multiplier * I`. Either may be None."""
    if multiplier is None:
        return diagonal
    added = tf.convert_to_tensor(multiplier, getattr(diagonal, "dtype", None))[..., None]
    return added if diagonal is None else diagonal + added


class Permute(Bijector):
    def __init__(self, permutation: Any, validate_args: bool = False, name: Any = None) -> None:
        self.permutation = tf.convert_to_tensor(permutation, name="permutation")
        super().__init__(event_ndims=1, validate_args=validate_args, name=name or "permute")

    def _forward(self, x: Any) -> Any:
        return tf.gather(x, self.permutation, axis=-1)

    def _inverse(self, y: Any) -> Any:
        return tf.gather(y, tf.invert_permutation(self.permutation), axis=-1)

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        return tf.zeros([], x.dtype)


class Invert(Bijector):
    def __init__(self, bijector: Any, validate_args: bool = False, name: Any = None) -> None:
        self.bijector = bijector
        self._forward, self._inverse = bijector.inverse, bijector.forward
        super().__init__(
            forward_min_event_ndims=bijector.inverse_min_event_ndims,
            inverse_min_event_ndims=bijector.forward_min_event_ndims,
            validate_args=validate_args,
            name=name or f"invert_{bijector.name}",
        )

    def _forward_log_det_jacobian(self, x: Any, **conditions: Any) -> Any:
        return self.bijector.inverse_log_det_jacobian(x, self.forward_min_event_ndims, **conditions)

    def _inverse_log_det_jacobian(self, y: Any, **conditions: Any) -> Any:
        return self.bijector.forward_log_det_jacobian(y, self.inverse_min_event_ndims, **conditions)


class Chain(Bijector):
    """Applies the last of its bijectors first. Conditions go by each one's name."""

    def __init__(
        self, bijectors: Sequence[Any] | None = None, validate_args: bool = False, name: Any = None
    ):
        self.bijectors = list(bijectors or ())
        rank = max((one.forward_min_event_ndims for one in self.bijectors), default=0)
        name = name or "_of_".join(["chain", *(one.name for one in self.bijectors)])
        super().__init__(event_ndims=rank, validate_args=validate_args, name=name)

    def _forward(self, x: Any, **conditions: Any) -> Any:
        for one in reversed(self.bijectors):
            x = one.forward(x, **conditions.get(one.name, {}))
        return x

    def _inverse(self, y: Any, **conditions: Any) -> Any:
        for one in self.bijectors:
            y = one.inverse(y, **conditions.get(one.name, {}))
        return y

    def _forward_log_det_jacobian(self, x: Any, **conditions: Any) -> Any:
        total = tf.zeros([], x.dtype)
        for one in reversed(self.bijectors):
            own = conditions.get(one.name, {})
            total += one.forward_log_det_jacobian(x, self.forward_min_event_ndims, **own)
            x = one.forward(x, **own)
        return total


def has_constant_slope(bijector: Any) -> bool:
    if isinstance(bijector, Chain):
        return all(map(has_constant_slope, bijector.bijectors))
    if isinstance(bijector, Invert):
        return has_constant_slope(bijector.bijector)
    is_linear = isinstance(bijector, Affine | AffineScalar | Identity | Permute)
    return is_linear or bijector.is_constant_jacobian


class Inline(Bijector):
    """A bijector made of the given functions."""

    def __init__(
        self,
        forward_fn: Any = None,
        inverse_fn: Any = None,
        inverse_log_det_jacobian_fn: Any = None,
        forward_log_det_jacobian_fn: Any = None,
        *,
        name: str = "inline",
        **options: Any,
    ) -> None:
        given = {
            "_forward": forward_fn,
            "_inverse": inverse_fn,
            "_inverse_log_det_jacobian": inverse_log_det_jacobian_fn,
            "_forward_log_det_jacobian": forward_log_det_jacobian_fn,
        }
        for method, function in given.items():
            if function is not None:
                setattr(self, method, function)
        super().__init__(name=name, **options)


class RealNVP(Bijector):
    """Keeps the first `num_masked` numbers, which decide the shift and scale of the rest."""

    def __init__(
        self,
        num_masked: int,
        shift_and_log_scale_fn: Any,
        is_constant_jacobian: bool = False,
        validate_args: bool = False,
        name: Any = None,
    ) -> None:
        self._masked, self._network = num_masked, shift_and_log_scale_fn
        super().__init__(event_ndims=1, validate_args=validate_args, name=name or "real_nvp")

    def _parts(self, values: Any) -> tuple[Any, Any, Any, Any]:
        kept, rest = values[..., : self._masked], values[..., self._masked :]
        outputs = self._network(kept, int(values.shape[-1]) - self._masked)
        shift, log_scale = (tf.zeros_like(rest) if x is None else x for x in outputs)
        return kept, rest, shift, log_scale

    def _forward(self, x: Any) -> Any:
        kept, rest, shift, log_scale = self._parts(x)
        return tf.concat([kept, rest * tf.exp(log_scale) + shift], -1)

    def _inverse(self, y: Any) -> Any:
        kept, rest, shift, log_scale = self._parts(y)
        return tf.concat([kept, (rest - shift) * tf.exp(-log_scale)], -1)

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        return tf.reduce_sum(self._parts(x)[3], -1)


def real_nvp_default_template(
    hidden_layers: Sequence[int],
    shift_only: bool = False,
    activation: Any = tf.nn.relu,
    name: Any = None,
    **options: Any,
) -> Any:
    """Dense layers for `RealNVP`, whose variables every call shares."""

    def network(x: Any, output_units: int) -> tuple[Any, Any]:
        for units in hidden_layers:
            x = tf.layers.dense(x, units, activation, **options)
        x = tf.layers.dense(x, output_units * (1 if shift_only else 2), **options)
        return (x, None) if shift_only else tuple(tf.split(x, 2, axis=-1))

    return tf.make_template("real_nvp_default_template", network)
