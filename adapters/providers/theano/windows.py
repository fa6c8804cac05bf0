"""Sliding windows over the last axes of an array, on which convolution and pooling are built.

Both operations are linear and each is the other's gradient, so derivatives of any order follow.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from pytensor import tensor
from pytensor.gradient import DisconnectedType
from pytensor.graph.basic import Apply
from pytensor.graph.op import Op


class _Sliding(Op):
    __props__ = ("steps",)

    def __init__(self, steps: Sequence[int]) -> None:
        self.steps = tuple(map(int, steps))

    def connection_pattern(self, node: Apply) -> list[list[bool]]:
        return [[True]] + [[False]] * len(self.steps)

    def _only_first(self, gradient: Any) -> list[Any]:
        return [gradient, *(DisconnectedType()() for _ in self.steps)]

    def _node(self, x: Any, sizes: Sequence[Any], kept: int, added: int) -> Apply:
        result = tensor.tensor(dtype=x.dtype, shape=x.type.shape[:kept] + (None,) * added)
        return Apply(self, [x, *map(tensor.as_tensor_variable, sizes)], [result])


class Windows(_Sliding):
    """From (..., rows, columns) and a window's sizes to (..., down, across, height, width)."""

    view_map = {0: [0]}

    def make_node(self, x: Any, *sizes: Any) -> Apply:
        return self._node(x, sizes, x.ndim - len(sizes), 2 * len(sizes))

    def perform(self, node: Apply, inputs: Any, outputs: Any) -> None:
        x, *sizes = inputs
        axes: Any = tuple(range(-len(sizes), 0))
        every = sliding_window_view(x, tuple(map(int, sizes)), axes)
        chosen = [slice(None, None, step) for step in self.steps] + [slice(None)] * len(sizes)
        outputs[0][0] = every[(..., *chosen)]

    def infer_shape(self, graph: Any, node: Apply, shapes: Any) -> list[tuple[Any, ...]]:
        n, sizes = len(self.steps), node.inputs[1:]
        axes = zip(shapes[0][-n:], sizes, self.steps, strict=True)
        counts = [(length - size) // step + 1 for length, size, step in axes]
        return [(*shapes[0][:-n], *counts, *(size.astype("int64") for size in sizes))]

    def pullback(self, inputs: Any, outputs: Any, gradients: Any) -> list[Any]:
        lengths = tuple(inputs[0].shape)[-len(self.steps) :]
        return self._only_first(Overlay(self.steps)(gradients[0], *lengths))


class Overlay(_Sliding):
    """Adds windows up at their places, in an array whose last axes have these lengths."""

    def make_node(self, windows: Any, *lengths: Any) -> Apply:
        return self._node(windows, lengths, windows.ndim - 2 * len(lengths), len(lengths))

    def perform(self, node: Apply, inputs: Any, outputs: Any) -> None:
        windows, *lengths = inputs
        n = len(lengths)
        total: Any = np.zeros((*windows.shape[: -2 * n], *lengths), windows.dtype)
        for offset in np.ndindex(windows.shape[-n:]):
            axes = zip(offset, windows.shape[-2 * n : -n], self.steps, strict=True)
            places = [slice(start, start + count * step, step) for start, count, step in axes]
            total[(..., *places)] += windows[(..., *offset)]
        outputs[0][0] = total

    def infer_shape(self, graph: Any, node: Apply, shapes: Any) -> list[tuple[Any, ...]]:
        lengths = (length.astype("int64") for length in node.inputs[1:])
        return [(*shapes[0][: -2 * len(self.steps)], *lengths)]

    def pullback(self, inputs: Any, outputs: Any, gradients: Any) -> list[Any]:
        sizes = tuple(inputs[0].shape)[-len(self.steps) :]
        return self._only_first(Windows(self.steps)(gradients[0], *sizes))


def padded(x: Any, widths: Sequence[tuple[Any, Any]], value: float = 0) -> Any:
    """`x` with so many entries before and after each of its last axes."""
    if all(isinstance(width, int) and width == 0 for pair in widths for width in pair):
        return x
    shape = list(x.shape)
    inside = []
    for axis, (before, after) in enumerate(widths, x.ndim - len(widths)):
        inside.append(slice(before, before + shape[axis]))
        shape[axis] += before + after
    frame = tensor.alloc(np.asarray(value, x.dtype), *shape)
    return tensor.set_subtensor(frame[(..., *inside)], x)


def convolve(
    x: Any, filters: Any, border_mode: Any, steps: Sequence[int], flip: bool, dilation: Any = 1
) -> Any:
    """Images (batch, channel, ...) and filters (filter, channel, ...) give (batch, filter, ...)."""
    x, filters = tensor.as_tensor_variable(x), tensor.as_tensor_variable(filters)
    n = len(steps)
    if not x.ndim == filters.ndim == n + 2:
        raise TypeError(f"The input and the filters of this convolution need {n + 2} axes each.")
    gaps = np.broadcast_to(dilation, n).tolist()
    sizes = [(size - 1) * gap + 1 for size, gap in zip(tuple(filters.shape)[2:], gaps, strict=True)]
    if flip:
        filters = filters[(..., *[slice(None, None, -1)] * n)]
    x = padded(x, [(width, width) for width in _borders(border_mode, sizes)])
    windows = Windows(steps)(x, *sizes)[(..., *[slice(None, None, gap) for gap in gaps])]
    summed = [1, *range(n + 2, 2 * n + 2)], list(range(1, n + 2))
    return tensor.moveaxis(tensor.tensordot(windows, filters, summed), -1, 1)


def _borders(mode: Any, sizes: Sequence[Any]) -> Sequence[Any]:
    if not isinstance(mode, str):
        return [int(width) for width in np.broadcast_to(mode, len(sizes))]
    if mode not in ("valid", "full", "half"):
        raise ValueError(f"border_mode is 'valid', 'full', 'half' or a width, and not {mode!r}.")
    return [{"valid": 0, "full": size - 1, "half": size // 2}[mode] for size in sizes]


def pool(
    x: Any,
    sizes: Sequence[int],
    ignore_border: bool,
    steps: Sequence[int],
    padding: Sequence[int],
    mode: str,
) -> Any:
    """Reduces each window over the last axes. Without `ignore_border`, cut windows count too."""
    if mode not in ("max", "sum", "average_inc_pad", "average_exc_pad"):
        raise ValueError(f"There is no pooling mode {mode!r}.")
    if any(padding) and not ignore_border:
        raise NotImplementedError("Pooling with padding needs ignore_border=True.")
    x, n = tensor.as_tensor_variable(x), len(sizes)
    lengths = tuple(x.shape)[-n:]
    widths = [
        (int(width), int(width) if ignore_border else _overhang(length, size, step))
        for length, size, step, width in zip(lengths, sizes, steps, padding, strict=True)
    ]

    def windows(values: Any, outside: float = 0) -> Any:
        return Windows(steps)(padded(values, widths, outside), *sizes)

    within = tuple(range(-n, 0))
    if mode == "max":
        lowest = -np.inf if x.dtype.startswith("float") else np.iinfo(x.dtype).min
        return windows(x, lowest).max(within)
    total = windows(x).sum(within)
    if mode == "sum":
        return total
    if mode == "average_inc_pad" and ignore_border:
        return total / np.asarray(np.prod(sizes), total.dtype)
    return total / windows(tensor.ones(lengths, x.dtype)).sum(within)


def _overhang(length: Any, size: int, step: int) -> Any:
    """How far the last window reaches beyond the end."""
    last = (length - 1) // step if step >= size else tensor.maximum(0, -((size - length) // step))
    return tensor.maximum(0, last * step + size - length)
