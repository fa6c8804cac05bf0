"""The odds and ends of `rllab.misc.ext`."""

import itertools
import math
import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from .symbolic import needs_graph

cached_function = needs_graph("cached_function")
flatten_hessian = needs_graph("flatten_hessian")


class AttrDict(dict):
    """A dict whose items are also its attributes."""

    def __init__(self, /, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.__dict__ = self

    def __reduce__(self) -> Any:
        return type(self), (), None, None, iter(dict.items(self))


class lazydict:
    """Holds functions, and calls each when its key is first read."""

    def __init__(self, **makers: Callable[[], Any]) -> None:
        self._makers = makers
        self._made: dict[str, Any] = {}

    def __getitem__(self, key: str) -> Any:
        if key not in self._made:
            self._made[key] = self._makers[key]()
        return self._made[key]

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in self._makers else default

    def set(self, key: str, value: Callable[[], Any]) -> None:
        self._makers[key] = value

    __setitem__ = set


def extract(x: Any, *keys: Any) -> tuple[Any, ...]:
    """The values at `keys` of a dict, or a list for each key from a list of dicts."""
    return tuple([row[key] for row in x] if isinstance(x, list) else x[key] for key in keys)


def extract_dict(x: Mapping[Any, Any], *keys: Any) -> dict[Any, Any]:
    return {key: x[key] for key in keys if key in x}


def flatten(xs: Iterable[Iterable[Any]]) -> list[Any]:
    return list(itertools.chain.from_iterable(xs))


def compact(x: Any) -> Any:
    """A dict or list without its Nones."""
    if isinstance(x, dict):
        return {key: value for key, value in x.items() if value is not None}
    return [item for item in x if item is not None] if isinstance(x, list) else x


def iscanl(f: Callable[[Any, Any], Any], items: Iterable[Any], base: Any = None) -> Iterator[Any]:
    """The running results of `f`. As in rllab, a `base` that is false counts as none."""
    if not base:
        return itertools.accumulate(items, f)
    return itertools.islice(itertools.accumulate(items, f, initial=base), 1, None)


def iscanr(f: Callable[[Any, Any], Any], items: Iterable[Any], base: Any = None) -> Iterator[Any]:
    return iscanl(lambda result, item: f(item, result), reversed(list(items)), base)


def scanl(f: Callable[[Any, Any], Any], items: Iterable[Any], base: Any = None) -> list[Any]:
    return [*iscanl(f, items, base)]


def scanr(f: Callable[[Any, Any], Any], items: Iterable[Any], base: Any = None) -> list[Any]:
    return [*iscanr(f, items, base)]


def is_iterable(obj: Any) -> bool:
    return isinstance(obj, Iterable)


def truncate_path(p: Mapping[str, Any], t: int) -> dict[str, Any]:
    return {key: column[:t] for key, column in p.items()}


def concat_paths(p1: Mapping[str, Any], p2: Mapping[str, Any]) -> dict[str, Any]:
    return {key: np.concatenate([column, p2[key]]) for key, column in p1.items() if key in p2}


def path_len(p: Mapping[str, Any]) -> int:
    return len(p["states" if "states" in p else "rewards"])


def shuffled(sequence: Iterable[Any]) -> Iterator[Any]:
    """The items in random order, with the draws that rllab made."""
    rest = list(sequence)
    while rest:
        chosen = random.randrange(len(rest))
        rest[chosen], rest[-1] = rest[-1], rest[chosen]
        yield rest.pop()


def flatten_shape_dim(shape: Iterable[int]) -> int:
    return math.prod(shape)


def stdize(data: Any, eps: float = 1e-6) -> np.ndarray:
    columns = np.asarray(data)
    return (columns - columns.mean(axis=0)) / (columns.std(axis=0) + eps)


def sliced_fun(f: Callable[..., Any], n_slices: int) -> Callable[..., Any]:
    """`f`, which averages over rows, worked out on a slice of the rows at a time."""

    def averaged(sliced_inputs: Sequence[Any], non_sliced_inputs: Any = None) -> Any:
        rows = len(sliced_inputs[0])
        width = max(1, rows // n_slices)
        starts = range(0, rows, width)
        weights = [min(width, rows - start) for start in starts]
        results = [
            f(*(array[start : start + width] for array in sliced_inputs), *non_sliced_inputs or ())
            for start in starts
        ]
        if not isinstance(results[0], list | tuple):
            return np.average(results, axis=0, weights=weights)
        outputs = zip(*results, strict=True)
        return type(results[0])(np.average(output, axis=0, weights=weights) for output in outputs)

    return averaged


def iterate_minibatches_generic(
    input_lst: Sequence[Any], batchsize: int | None = None, shuffle: bool = False
) -> Iterator[list[Any]]:
    """The same rows of each array, a batch at a time."""
    rows = len(input_lst[0])
    order = np.random.permutation(rows) if shuffle else None
    width = batchsize or rows
    for start in range(0, rows, width):
        batch = slice(start, start + width)
        yield [array[batch if order is None else order[batch]] for array in input_lst]
