from typing import Any

import theano
from theano import tensor
from theano.sandbox.rng_mrg import MRG_RandomStreams

from lasagne import init, nonlinearities
from lasagne.layers import Layer, MergeLayer, NonlinearityLayer
from lasagne.random import get_rng
from lasagne.utils import floatX

__all__ = [
    "BiasLayer",
    "ExpressionLayer",
    "InverseLayer",
    "NonlinearityLayer",
    "ParametricRectifierLayer",
    "RandomizedRectifierLayer",
    "ScaleLayer",
    "prelu",
    "rrelu",
    "standardize",
]

ZEROS, ONES, _QUARTERS = init.Constant(0), init.Constant(1), init.Constant(0.25)


class SharingLayer(Layer):
    """A layer whose parameters are the same all along some axes."""

    def __init__(self, incoming: Any, shared_axes: Any, **kwargs: Any) -> None:
        super().__init__(incoming, **kwargs)
        every = tuple(range(len(self.input_shape)))
        if isinstance(shared_axes, str):
            shared_axes = {"auto": (0, *every[2:]), "all": every}[shared_axes]
        self.shared_axes = (shared_axes,) if isinstance(shared_axes, int) else tuple(shared_axes)

    def add_shared(self, spec: Any, name: str, **tags: bool) -> Any:
        shape = [n for axis, n in enumerate(self.input_shape) if axis not in self.shared_axes]
        if None in shape:
            raise ValueError(
                f"{type(self).__name__} needs the length of each axis that has its own {name}."
            )
        if spec is None:
            return None
        return self.add_param(spec, shape, name, **{"regularizable": False, **tags})

    def spread(self, param: Any) -> Any:
        return tensor.expand_dims(param, self.shared_axes)


class BiasLayer(SharingLayer):
    def __init__(
        self, incoming: Any, b: Any = ZEROS, shared_axes: Any = "auto", **kwargs: Any
    ) -> None:
        super().__init__(incoming, shared_axes, **kwargs)
        self.b = self.add_shared(b, "b")

    def get_output_for(self, input: Any, **kwargs: Any) -> Any:
        return input if self.b is None else input + self.spread(self.b)


class ScaleLayer(SharingLayer):
    def __init__(
        self, incoming: Any, scales: Any = ONES, shared_axes: Any = "auto", **kwargs: Any
    ) -> None:
        super().__init__(incoming, shared_axes, **kwargs)
        self.scales = self.add_shared(scales, "scales")

    def get_output_for(self, input: Any, **kwargs: Any) -> Any:
        return input * self.spread(self.scales)


def standardize(layer: Any, offset: Any, scale: Any, shared_axes: Any = "auto") -> Any:
    centred = BiasLayer(layer, -offset, shared_axes)
    scaled = ScaleLayer(centred, floatX(1) / scale, shared_axes)
    for tags in *centred.params.values(), *scaled.params.values():
        tags.remove("trainable")
    return scaled


class ExpressionLayer(Layer):
    def __init__(
        self, incoming: Any, function: Any, output_shape: Any = None, **kwargs: Any
    ) -> None:
        super().__init__(incoming, **kwargs)
        self.function, self._output_shape = function, output_shape

    def get_output_shape_for(self, input_shape: Any) -> Any:
        given = self._output_shape
        if callable(given):
            return given(input_shape)
        if given == "auto":
            empty = tensor.zeros([length or 0 for length in input_shape])
            return tuple(int(length) or None for length in self.function(empty).shape.eval())
        return input_shape if given is None else tuple(given)

    def get_output_for(self, input: Any, **kwargs: Any) -> Any:
        return self.function(input)


class InverseLayer(MergeLayer):
    """Passes its input backwards through `layer`, as a gradient would go."""

    def __init__(self, incoming: Any, layer: Any, **kwargs: Any) -> None:
        super().__init__([incoming, layer, layer.input_layer], **kwargs)

    def get_output_shape_for(self, input_shapes: Any) -> Any:
        return input_shapes[-1]

    def get_output_for(self, inputs: Any, **kwargs: Any) -> Any:
        signal, after, before = inputs
        return theano.Lop(after, before, signal)


class ParametricRectifierLayer(SharingLayer):
    def __init__(
        self, incoming: Any, alpha: Any = _QUARTERS, shared_axes: Any = "auto", **kwargs: Any
    ) -> None:
        super().__init__(incoming, shared_axes, **kwargs)
        self.alpha = self.add_shared(alpha, "alpha")

    def get_output_for(self, input: Any, **kwargs: Any) -> Any:
        return tensor.nnet.relu(input, self.spread(self.alpha))


class RandomizedRectifierLayer(SharingLayer):
    def __init__(
        self,
        incoming: Any,
        lower: Any = 0.3,
        upper: Any = 0.8,
        shared_axes: Any = "auto",
        **kwargs: Any,
    ) -> None:
        super().__init__(incoming, shared_axes, **kwargs)
        self._srng = MRG_RandomStreams(get_rng().randint(1, 2147462579))
        self.lower, self.upper = lower, upper

    def get_output_for(self, input: Any, deterministic: bool = False, **kwargs: Any) -> Any:
        if deterministic or self.lower == self.upper:
            return tensor.nnet.relu(input, (self.lower + self.upper) / 2)
        lengths = input.shape if None in self.input_shape else self.input_shape
        size = tuple(1 if axis in self.shared_axes else n for axis, n in enumerate(lengths))
        slopes = self._srng.uniform(size, self.lower, self.upper, dtype=theano.config.floatX)
        return tensor.nnet.relu(input, tensor.addbroadcast(slopes, *self.shared_axes))


def take_nonlinearity(layer: Any) -> Any:
    """Make the layer linear, and return the nonlinearity that it had, or None."""
    nonlinearity = getattr(layer, "nonlinearity", None)
    if nonlinearity is not None:
        layer.nonlinearity = nonlinearities.identity
    return nonlinearity


def prelu(layer: Any, **kwargs: Any) -> Any:
    take_nonlinearity(layer)
    return ParametricRectifierLayer(layer, **kwargs)


def rrelu(layer: Any, **kwargs: Any) -> Any:
    take_nonlinearity(layer)
    return RandomizedRectifierLayer(layer, **kwargs)
