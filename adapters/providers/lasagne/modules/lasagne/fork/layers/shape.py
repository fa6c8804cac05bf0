"""These two now take an axis whose length is not known."""

from typing import Any

from lasagne.layers import shape

__all__ = ["PadLayer", "SliceLayer", "pad"]


class PadLayer(shape.PadLayer):
    def get_output_shape_for(self, input_shape: Any) -> tuple[Any, ...]:
        padded = super().get_output_shape_for([length or 0 for length in input_shape])
        return tuple(old and new for old, new in zip(input_shape, padded, strict=True))


pad = PadLayer


class SliceLayer(shape.SliceLayer):
    def get_output_shape_for(self, input_shape: Any) -> tuple[Any, ...]:
        if isinstance(self.slice, slice) and input_shape[self.axis] is None:
            return tuple(input_shape)
        return super().get_output_shape_for(input_shape)
