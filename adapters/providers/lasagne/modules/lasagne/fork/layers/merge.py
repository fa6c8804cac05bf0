import functools
import itertools
from typing import Any

from theano import tensor

from lasagne.layers import merge

__all__ = [
    "ConcatLayer",
    "ElemwiseMergeLayer",
    "ElemwiseSumLayer",
    "autocrop",
    "autocrop_array_shapes",
    "concat",
]

# How much of an axis's surplus goes at its start, in halves.
_CUT_AT_START = {"lower": 0, "center": 1, "upper": 2}


def _cropped_axes(cropping: Any) -> dict[int, int]:
    modes = {axis: mode for axis, mode in enumerate(cropping or ()) if mode is not None}
    if unknown := set(modes.values()) - _CUT_AT_START.keys():
        raise ValueError(f"Cropping is lower, center or upper, and not {unknown.pop()!r}.")
    return {axis: _CUT_AT_START[mode] for axis, mode in modes.items()}


def autocrop(inputs: Any, cropping: Any) -> Any:
    """The inputs, cut to the shortest of them along each axis that has a mode."""
    for axis, halves in _cropped_axes(cropping).items():
        length = functools.reduce(tensor.minimum, (x.shape[axis] for x in inputs))
        starts = [(x.shape[axis] - length) * halves // 2 for x in inputs]
        inputs = [
            x[(slice(None),) * axis + (slice(start, start + length),)]
            for x, start in zip(inputs, starts, strict=True)
        ]
    return inputs


def autocrop_array_shapes(input_shapes: Any, cropping: Any) -> Any:
    shortest = {axis: min(x[axis] for x in input_shapes) for axis in _cropped_axes(cropping)}
    return [tuple(itertools.starmap(shortest.get, enumerate(shape))) for shape in input_shapes]


def _common_shape(shapes: Any, free_axis: int | None = None) -> list[Any]:
    known = [set(lengths) - {None} for lengths in zip(*shapes, strict=True)]
    if free_axis is not None:
        known[free_axis] = set()
    if any(len(lengths) > 1 for lengths in known):
        raise ValueError(f"Mismatch: layers of the shapes {shapes} cannot be merged.")
    return [next(iter(lengths), None) for lengths in known]


class ConcatLayer(merge.ConcatLayer):
    def __init__(self, incomings: Any, axis: int = 1, cropping: Any = None, **kwargs: Any) -> None:
        super().__init__(incomings, axis, **kwargs)
        self.cropping = cropping and list(cropping)
        if cropping:
            self.cropping[axis] = None

    def get_output_shape_for(self, input_shapes: Any) -> tuple[Any, ...]:
        shape = _common_shape(autocrop_array_shapes(input_shapes, self.cropping), self.axis)
        lengths = [one[self.axis] for one in input_shapes]
        shape[self.axis] = None if None in lengths else sum(lengths)
        return tuple(shape)

    def get_output_for(self, inputs: Any, **kwargs: Any) -> Any:
        return super().get_output_for(autocrop(inputs, self.cropping))


concat = ConcatLayer


class ElemwiseMergeLayer(merge.MergeLayer):
    def __init__(
        self, incomings: Any, merge_function: Any, cropping: Any = None, **kwargs: Any
    ) -> None:
        super().__init__(incomings, **kwargs)
        self.merge_function, self.cropping = merge_function, cropping

    def get_output_shape_for(self, input_shapes: Any) -> tuple[Any, ...]:
        return tuple(_common_shape(autocrop_array_shapes(input_shapes, self.cropping)))

    def get_output_for(self, inputs: Any, **kwargs: Any) -> Any:
        return functools.reduce(self.merge_function, autocrop(inputs, self.cropping))


class ElemwiseSumLayer(ElemwiseMergeLayer):
    def __init__(
        self, incomings: Any, coeffs: Any = 1, cropping: Any = None, **kwargs: Any
    ) -> None:
        super().__init__(incomings, tensor.add, cropping, **kwargs)
        self.coeffs = coeffs if isinstance(coeffs, list) else [coeffs] * len(incomings)
        if len(self.coeffs) != len(incomings):
            raise ValueError(f"Mismatch: {len(coeffs)} coefficients for {len(incomings)} layers.")

    def get_output_for(self, inputs: Any, **kwargs: Any) -> Any:
        return super().get_output_for([x * c for x, c in zip(inputs, self.coeffs, strict=True)])
