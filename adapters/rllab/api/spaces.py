"""rllab's spaces. They sample from NumPy's global generator, as the curves of old runs assume."""

from collections import OrderedDict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from gymport.common.errors import UsageError

from . import special
from .symbolic import needs_graph

__all__ = ["Box", "Dict", "Discrete", "Product", "Space"]


class Space:
    """A set of observations or actions, each of which can be flattened into a vector."""

    new_tensor_variable = needs_graph("new_tensor_variable")

    @property
    def flat_dim(self) -> int:
        raise NotImplementedError

    def sample(self) -> Any:
        raise NotImplementedError

    def contains(self, x: Any) -> bool:
        raise NotImplementedError

    def flatten(self, x: Any) -> np.ndarray:
        raise NotImplementedError

    def unflatten(self, x: Any) -> Any:
        raise NotImplementedError

    def flatten_n(self, xs: Any) -> np.ndarray:
        raise NotImplementedError

    def unflatten_n(self, xs: Any) -> Any:
        raise NotImplementedError


class Box(Space):
    """Arrays between two bounds: `Box(-1, 1, (3, 4))`, or `Box(low_array, high_array)`."""

    def __init__(self, low: Any, high: Any, shape: int | Sequence[int] | None = None) -> None:
        if shape is None:
            self.low, self.high = np.asarray(low), np.asarray(high)
            if self.low.shape != self.high.shape:
                raise UsageError(
                    f"The bounds of a Box differ in shape: {self.low.shape} and {self.high.shape}."
                )
        else:
            # Many envs build their spaces anew at every step, and this is the quickest way.
            self.low, self.high = np.empty(shape), np.empty(shape)
            self.low[...] = low
            self.high[...] = high

    @property
    def shape(self) -> tuple[int, ...]:
        return self.low.shape

    @property
    def flat_dim(self) -> int:
        return self.low.size

    @property
    def bounds(self) -> tuple[np.ndarray, np.ndarray]:
        return self.low, self.high

    def sample(self) -> np.ndarray:
        bounded = np.isfinite(self.low) & np.isfinite(self.high)
        if bounded.all():
            return np.random.uniform(self.low, self.high, self.shape)
        low, high = np.where(bounded, self.low, 0), np.where(bounded, self.high, 0)
        inside, noise = np.random.uniform(low, high, self.shape), np.random.normal(size=self.shape)
        return np.select(
            [bounded, np.isfinite(self.low), np.isfinite(self.high)],
            [inside, self.low + abs(noise), self.high - abs(noise)],
            noise,
        )

    def contains(self, x: Any) -> bool:
        return np.shape(x) == self.shape and bool(np.all((self.low <= x) & (x <= self.high)))

    def flatten(self, x: Any) -> np.ndarray:
        return np.asarray(x).flatten()

    def unflatten(self, x: Any) -> np.ndarray:
        return np.reshape(x, self.shape)

    def flatten_n(self, xs: Any) -> np.ndarray:
        return np.reshape(xs, (len(xs), -1 if len(xs) else self.flat_dim))

    def unflatten_n(self, xs: Any) -> np.ndarray:
        return np.reshape(xs, (len(xs), *self.shape))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Box) or other.shape != self.shape:
            return False
        return np.allclose(self.bounds, other.bounds)

    def __hash__(self) -> int:
        return hash(self.shape)  # Bounds that are only close count as equal.

    def __repr__(self) -> str:
        return f"Box{self.shape}"


class Discrete(Space):
    """The integers from 0 to n - 1, flattened to one-hot vectors."""

    default_value = 0

    def __init__(self, n: int) -> None:
        self._n = n

    @property
    def n(self) -> int:
        return self._n

    @property
    def flat_dim(self) -> int:
        return self.n

    def sample(self) -> int:
        return np.random.randint(self.n)

    def weighted_sample(self, weights: Any) -> int:
        return special.weighted_sample(weights, range(self.n))

    def weighted_sample_n(self, weights_matrix: Any) -> np.ndarray:
        return special.weighted_sample_n(weights_matrix, np.arange(self.n))

    def contains(self, x: Any) -> bool:
        value = np.asarray(x)
        return value.ndim == 0 and value.dtype.kind in "iu" and bool(0 <= value < self.n)

    def flatten(self, x: Any) -> np.ndarray:
        return special.to_onehot(x, self.n)

    def unflatten(self, x: Any) -> Any:
        return special.from_onehot(x)

    def flatten_n(self, xs: Any) -> np.ndarray:
        return special.to_onehot_n(xs, self.n)

    def unflatten_n(self, xs: Any) -> Any:
        return special.from_onehot_n(xs)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Discrete) and bool(other.n == self.n)

    def __hash__(self) -> int:
        return hash(self.n)

    def __repr__(self) -> str:
        return f"Discrete({self.n})"


class Product(Space):
    """Tuples with one item from each part: `Product(a, b)` or `Product([a, b])`."""

    def __init__(self, *components: Any) -> None:
        listed = len(components) == 1 and isinstance(components[0], list | tuple)
        self._components: tuple[Space, ...] = tuple(components[0] if listed else components)

    @property
    def components(self) -> tuple[Space, ...]:
        return self._components

    @property
    def flat_dim(self) -> int:
        return sum(part.flat_dim for part in self._components)

    def _with_parts(self, items: Iterable[Any]) -> Iterable[tuple[Space, Any]]:
        return zip(self._components, items, strict=False)

    def _split(self, flat: Any) -> Iterable[tuple[Space, Any]]:
        ends = np.cumsum([part.flat_dim for part in self._components])
        return self._with_parts(np.split(np.asarray(flat), ends[:-1], axis=-1))

    def sample(self) -> tuple[Any, ...]:
        return tuple(part.sample() for part in self._components)

    def contains(self, x: Any) -> bool:
        if not isinstance(x, tuple) or len(x) != len(self._components):
            return False
        return all(part.contains(item) for part, item in self._with_parts(x))

    def flatten(self, x: Any) -> np.ndarray:
        return np.concatenate([part.flatten(item) for part, item in self._with_parts(x)])

    def unflatten(self, x: Any) -> tuple[Any, ...]:
        return tuple(part.unflatten(piece) for part, piece in self._split(x))

    def flatten_n(self, xs: Any) -> np.ndarray:
        columns = ([x[index] for x in xs] for index in range(len(self._components)))
        return np.hstack([part.flatten_n(column) for part, column in self._with_parts(columns)])

    def unflatten_n(self, xs: Any) -> list[tuple[Any, ...]]:
        columns = [part.unflatten_n(piece) for part, piece in self._split(xs)]
        return list(zip(*columns, strict=True))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Product) and other.components == self.components

    def __hash__(self) -> int:
        return hash(self._components)

    def __repr__(self) -> str:
        return f"Product({', '.join(map(repr, self._components))})"


class Dict(Space):
    """Dicts with one item from each named part.

    As in gym, a plain dict is sorted by key, and an OrderedDict or a list of pairs keeps its order.
    """

    def __init__(self, spaces: Mapping[Any, Space] | Iterable[tuple[Any, Space]]) -> None:
        if type(spaces) is dict:
            spaces = [(key, spaces[key]) for key in sorted(spaces)]
        self.spaces: OrderedDict[Any, Space] = OrderedDict(spaces)

    @property
    def _product(self) -> Product:
        return Product(list(self.spaces.values()))

    def _values(self, x: Any) -> tuple[Any, ...]:
        if not isinstance(x, Mapping):
            raise UsageError(
                f"Expected a dict with the keys {list(self.spaces)}, not {type(x).__name__}. "
                "Has it been flattened already?"
            )
        return tuple(x[key] for key in self.spaces)

    def _named(self, values: Iterable[Any]) -> OrderedDict[Any, Any]:
        return OrderedDict(zip(self.spaces, values, strict=True))

    @property
    def flat_dim(self) -> int:
        return self._product.flat_dim

    def sample(self) -> OrderedDict[Any, Any]:
        return self._named(self._product.sample())

    def contains(self, x: Any) -> bool:
        same_keys = isinstance(x, Mapping) and x.keys() == self.spaces.keys()
        return same_keys and self._product.contains(self._values(x))

    def flatten(self, x: Any) -> np.ndarray:
        return self._product.flatten(self._values(x))

    def unflatten(self, x: Any) -> OrderedDict[Any, Any]:
        return self._named(self._product.unflatten(x))

    def flatten_n(self, xs: Any) -> np.ndarray:
        return self._product.flatten_n([self._values(x) for x in xs])

    def unflatten_n(self, xs: Any) -> list[OrderedDict[Any, Any]]:
        return [self._named(values) for values in self._product.unflatten_n(xs)]

    def __getitem__(self, key: Any) -> Space:
        return self.spaces[key]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Dict) and other.spaces == self.spaces

    def __hash__(self) -> int:
        return hash(tuple(self.spaces.items()))

    def __repr__(self) -> str:
        return f"Dict({', '.join(f'{key}: {part}' for key, part in self.spaces.items())})"
