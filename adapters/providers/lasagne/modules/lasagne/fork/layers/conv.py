from typing import Any

from theano import tensor

from gymport.adapters.providers.theano.windows import convolve
from lasagne import init, nonlinearities
from lasagne.layers import Layer
from lasagne.layers.conv import conv_output_length
from lasagne.utils import as_tuple

__all__ = ["BaseConvLayer", "Conv1DLayer", "Conv2DLayer"]

_WEIGHTS, _BIASES = init.GlorotUniform(), init.Constant(0.0)


class BaseConvLayer(Layer):
    """A convolution over `n` axes. A subclass gives it its `convolve`."""

    def __init__(
        self,
        incoming: Any,
        num_filters: int,
        filter_size: Any,
        stride: Any = 1,
        pad: Any = 0,
        untie_biases: bool = False,
        W: Any = _WEIGHTS,
        b: Any = _BIASES,
        nonlinearity: Any = nonlinearities.rectify,
        flip_filters: bool = True,
        n: int | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(incoming, **kwargs)
        self.n = len(self.input_shape) - 2
        if n not in (None, self.n):
            raise ValueError(f"A {n}D convolution cannot take the input shape {self.input_shape}.")
        self.num_filters, self.untie_biases, self.flip_filters = (
            num_filters,
            untie_biases,
            flip_filters,
        )
        self.nonlinearity = nonlinearity or nonlinearities.identity
        self.filter_size, self.stride = as_tuple(filter_size, self.n), as_tuple(stride, self.n)
        self.pad = (
            pad if pad in ("full", "same") else as_tuple(0 if pad == "valid" else pad, self.n)
        )
        if pad == "same" and not all(size % 2 for size in self.filter_size):
            raise NotImplementedError("pad='same' needs filters of odd size.")
        self.W = self.add_param(W, self.get_W_shape(), name="W")
        biases = self.output_shape[1:] if untie_biases else (num_filters,)
        self.b = None if b is None else self.add_param(b, biases, name="b", regularizable=False)

    def get_W_shape(self) -> tuple[int, ...]:
        return self.num_filters, self.input_shape[1], *self.filter_size

    def get_output_shape_for(self, input_shape: Any) -> tuple[Any, ...]:
        pads = [self.pad] * self.n if isinstance(self.pad, str) else self.pad
        lengths = map(conv_output_length, input_shape[2:], self.filter_size, self.stride, pads)
        return input_shape[0], self.num_filters, *lengths

    def get_output_for(self, input: Any, **kwargs: Any) -> Any:
        total = self.convolve(input, **kwargs)
        if self.b is not None:
            total += self.b if self.untie_biases else tensor.shape_padright(self.b, self.n)
        return self.nonlinearity(total)

    def convolve(self, input: Any, **kwargs: Any) -> Any:
        raise NotImplementedError("Use a subclass of BaseConvLayer, such as Conv2DLayer.")


class _PlainConvLayer(BaseConvLayer):
    _axes: int

    def __init__(self, *args: Any, convolution: Any = None, **kwargs: Any) -> None:
        kwargs["n"] = self._axes
        super().__init__(*args, **kwargs)
        self.convolution = convolution

    def convolve(self, input: Any, **kwargs: Any) -> Any:
        border = "half" if self.pad == "same" else self.pad
        # Those in `theano_extensions` are all ways to compute the same thing.
        if self.convolution is None or self.convolution.__module__.startswith("lasagne."):
            return convolve(input, self.W, border, self.stride, self.flip_filters)
        options = {
            "subsample": self.stride,
            "border_mode": border,
            "filter_flip": self.flip_filters,
        }
        return self.convolution(input, self.W, self.input_shape, self.get_W_shape(), **options)


class Conv1DLayer(_PlainConvLayer):
    _axes = 1


class Conv2DLayer(_PlainConvLayer):
    _axes = 2
