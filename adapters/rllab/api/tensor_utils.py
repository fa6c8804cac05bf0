"""Stacking, joining and padding the arrays of a path, and nested dicts of them."""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from numbers import Number
from operator import itemgetter
from typing import Any

import numpy as np

from .symbolic import needs_graph

TensorDict = Mapping[Any, Any]

compile_function = needs_graph("compile_function")
flatten_tensor_variables = needs_graph("flatten_tensor_variables")
new_tensor = needs_graph("new_tensor")
new_tensor_like = needs_graph("new_tensor_like")
unflatten_tensor_variables = needs_graph("unflatten_tensor_variables")

_ABSENT = object()
_PLAIN = {bool, int, float, np.float64, np.ndarray}


def _map_leaves(function: Callable[[Any], Any], tree: TensorDict) -> dict[Any, Any]:
    return {
        key: _map_leaves(function, value) if isinstance(value, dict) else function(value)
        for key, value in tree.items()
    }


def _all_keys(trees: Sequence[TensorDict]) -> list[Any]:
    return list(dict.fromkeys(chain.from_iterable(trees)))


def _objects(values: Sequence[Any]) -> np.ndarray:
    return np.fromiter(values, dtype=object, count=len(values))


def _blank(shape: tuple[int, ...], dtype: np.dtype) -> np.ndarray:
    """What stands for a value that a step did not report."""
    if dtype.kind == "b":
        return np.zeros(shape, dtype=bool)
    return np.full(shape, np.nan if dtype.kind in "iuf" else None)


def _length(tree: TensorDict) -> int | None:
    for value in tree.values():
        length = _length(value) if isinstance(value, dict) else len(value)
        if length is not None:
            return length
    return None


def flatten_tensors(tensors: Sequence[Any]) -> np.ndarray:
    return np.concatenate(tensors, axis=None) if len(tensors) else np.empty(0)


def unflatten_tensors(flattened: Any, tensor_shapes: Sequence[Any]) -> list[np.ndarray]:
    ends = np.cumsum([math.prod(shape) for shape in tensor_shapes], dtype=int)
    pieces = np.split(flattened, ends[:-1])
    return [piece.reshape(shape) for piece, shape in zip(pieces, tensor_shapes, strict=False)]


def pad_tensor(x: Any, max_len: int, mode: str = "zero") -> np.ndarray:
    """`x` lengthened with zeros or, in the mode "last", with its last row."""
    widths = [(0, max_len - len(x))] + [(0, 0)] * (np.ndim(x) - 1)
    return np.pad(x, widths, mode="edge") if mode == "last" else np.pad(x, widths)


def pad_tensor_n(xs: Sequence[Any], max_len: int) -> np.ndarray:
    return np.stack([pad_tensor(x, max_len) for x in xs])


def pad_tensor_dict(tensor_dict: TensorDict, max_len: int, mode: str = "zero") -> dict[Any, Any]:
    return _map_leaves(lambda leaf: pad_tensor(leaf, max_len, mode), tensor_dict)


def flatten_first_axis_tensor_dict(tensor_dict: TensorDict) -> dict[Any, Any]:
    return _map_leaves(lambda leaf: leaf.reshape(-1, *leaf.shape[2:]), tensor_dict)


def high_res_normalize(probs: Sequence[float]) -> list[float]:
    total = sum(float(weight) for weight in probs)
    return [float(weight) / total for weight in probs]


def stack_tensor_list(tensor_list: Sequence[Any]) -> np.ndarray:
    """One array with a row for each item. Items of unequal shape are kept as objects."""
    try:
        stacked = np.array(tensor_list)
    except ValueError:
        stacked = _objects(tensor_list)
    # Old NumPy took an array of one number for that number, and rewards often mix the two.
    is_mixed = stacked.dtype == object and any(isinstance(x, np.ndarray) for x in tensor_list)
    if is_mixed and all(isinstance(x, Number) or getattr(x, "size", 0) == 1 for x in tensor_list):
        return np.concatenate(tensor_list, axis=None) if stacked.ndim == 1 else stacked
    return stacked


def _stack_with_gaps(values: list[Any]) -> Any:
    if set(map(type, values)) <= _PLAIN:
        return stack_tensor_list(values)
    steps = [step for step, value in enumerate(values) if value is not _ABSENT]
    present = [values[step] for step in steps]
    if all(isinstance(value, dict) for value in present):
        return stack_tensor_dict_list([{} if value is _ABSENT else value for value in values])
    stacked = stack_tensor_list(present)
    if len(present) == len(values):
        return stacked
    filled = _blank((len(values), *stacked.shape[1:]), stacked.dtype)
    filled[steps] = stacked
    return filled


def stack_tensor_dict_list(tensor_dict_list: Sequence[TensorDict]) -> dict[Any, Any]:
    """A dict of arrays from one dict a step. A key's gaps hold False, NaN or None, by its type."""
    return {
        key: _stack_with_gaps([step.get(key, _ABSENT) for step in tensor_dict_list])
        for key in _all_keys(tensor_dict_list)
    }


def concat_tensor_list(tensor_list: Sequence[Any]) -> np.ndarray:
    return np.concatenate(tensor_list)


def _concat_with_gaps(columns: list[Any], lengths: Sequence[Any]) -> Any:
    present = [column for column in columns if column is not _ABSENT]
    if all(isinstance(column, dict) for column in present):
        trees: list[Any] = [{} if column is _ABSENT else column for column in columns]
        return concat_tensor_dict_list(trees, lengths)
    columns = [split_tensor_dict_list(c) if isinstance(c, dict) else c for c in columns]
    model = np.asarray(next(column for column in columns if column is not _ABSENT))
    arrays = [
        _blank((length, *model.shape[1:]), model.dtype) if column is _ABSENT else np.asarray(column)
        for column, length in zip(columns, lengths, strict=True)
    ]
    if any(array.shape[1:] != model.shape[1:] for array in arrays):
        return _objects([row for array in arrays for row in array])
    return np.concatenate(arrays)


def concat_tensor_dict_list(
    tensor_dict_list: Sequence[TensorDict], lengths: Sequence[int | None] | None = None
) -> dict[Any, Any]:
    """Join the dicts of several paths, filling the gaps of a key that only some of them have.

    An empty dict does not tell how long its gap is. Give the paths' `lengths`, or the keys that
    cannot be lined up with the steps are left out.
    """
    if lengths is None:
        lengths = [_length(tree) for tree in tensor_dict_list]
    if None in lengths:
        return {}
    return {
        key: _concat_with_gaps([tree.get(key, _ABSENT) for tree in tensor_dict_list], lengths)
        for key in _all_keys(tensor_dict_list)
    }


def concat_tensor_list_subsample(tensor_list: Sequence[Any], f: float) -> np.ndarray:
    """Join a random share `f` of the rows of each array."""
    counts = [(array, math.ceil(len(array) * f)) for array in tensor_list]
    return np.concatenate([a[np.random.choice(len(a), n, replace=False)] for a, n in counts])


def concat_tensor_dict_list_subsample(
    tensor_dict_list: Sequence[TensorDict], f: float
) -> dict[Any, Any]:
    joined: dict[Any, Any] = {}
    for key, first in tensor_dict_list[0].items():
        column = [tree[key] for tree in tensor_dict_list]
        if isinstance(first, dict):
            joined[key] = concat_tensor_dict_list_subsample(column, f)
        else:
            joined[key] = concat_tensor_list_subsample(column, f)
    return joined


def split_tensor_dict_list(tensor_dict: TensorDict) -> list[dict[Any, Any]] | None:
    """One dict a step from a dict of arrays. Callers rely on None for an empty one."""
    length = _length(tensor_dict)
    if length is None:
        return None
    return [_map_leaves(itemgetter(step), tensor_dict) for step in range(length)]


def truncate_tensor_list(tensor_list: Any, truncated_len: int) -> Any:
    return tensor_list[0:truncated_len]


def truncate_tensor_dict(tensor_dict: TensorDict, truncated_len: int) -> dict[Any, Any]:
    return _map_leaves(itemgetter(slice(truncated_len)), tensor_dict)
