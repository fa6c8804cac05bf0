from typing import Any

from theano import tensor

from gymport.adapters.providers.theano import windows
from lasagne.layers import Layer, pool
from lasagne.utils import as_tuple

__all__ = ["Pool1DLayer", "Upscale1DLayer", "Upscale2DLayer"]


class Pool1DLayer(pool.MaxPool1DLayer):
    def __init__(
        self,
        incoming: Any,
        pool_size: Any,
        stride: Any = None,
        pad: Any = 0,
        ignore_border: bool = True,
        mode: str = "max",
        **kwargs: Any,
    ) -> None:
        super().__init__(incoming, pool_size, stride, pad, ignore_border, **kwargs)
        self.mode = mode

    def get_output_for(self, input: Any, **kwargs: Any) -> Any:
        return windows.pool(
            input, self.pool_size, self.ignore_border, self.stride, self.pad, self.mode
        )


class _UpscaleLayer(Layer):
    _axes: int

    def __init__(self, incoming: Any, scale_factor: Any, **kwargs: Any) -> None:
        super().__init__(incoming, **kwargs)
        self.scale_factor = as_tuple(scale_factor, self._axes)
        if min(self.scale_factor) < 1:
            raise ValueError(f"A scale factor is at least 1, and {scale_factor} is not.")

    def get_output_shape_for(self, input_shape: Any) -> tuple[Any, ...]:
        axes = zip(input_shape[2:], self.scale_factor, strict=True)
        return *input_shape[:2], *(length and length * factor for length, factor in axes)

    def get_output_for(self, input: Any, **kwargs: Any) -> Any:
        for axis, factor in enumerate(self.scale_factor, 2):
            input = tensor.repeat(input, factor, axis)
        return input


class Upscale1DLayer(_UpscaleLayer):
    _axes = 1


class Upscale2DLayer(_UpscaleLayer):
    _axes = 2
