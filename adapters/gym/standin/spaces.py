"""Gymnasium's spaces, in their old spellings and with gym 0.21's random streams."""

import abc
import contextlib
import copy
import sys
import warnings
from collections import OrderedDict
from collections.abc import Iterable, Mapping
from types import GenericAlias
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.spaces import GraphInstance, flatdim, flatten, unflatten

from .. import changes, seeding
from ..release import had, is_pinned, since
from ..spaces import ordered_bounds, rebuilt_for_gym, to_gymnasium_space
from . import prng
from .prng import np_random, seed

__all__ = [
    "Box",
    "Dict",
    "Discrete",
    "Graph",
    "GraphInstance",
    "MultiBinary",
    "MultiDiscrete",
    "Sequence",
    "Space",
    "Text",
    "Tuple",
    "flatdim",
    "flatten",
    "flatten_space",
    "np_random",
    "seed",
    "unflatten",
]


class _SpaceClass(abc.ABCMeta):
    def __instancecheck__(cls, instance: Any) -> bool:
        """Today's libraries hand Gymnasium's spaces to old code, which tests for gym's."""
        is_standard = cls.__module__ == __name__ and cls.__name__ in __all__
        if is_standard:
            return isinstance(instance, getattr(spaces, cls.__name__))
        return super().__instancecheck__(instance)


class Space(spaces.Space, metaclass=_SpaceClass):
    _stands_in_for_gym = True
    # Early subclasses never called __init__.
    _np_random: Any = None
    _shape: Any = None
    dtype: Any = None

    __class_getitem__: Any = classmethod(GenericAlias)

    def __setstate__(self, state: Any) -> None:
        """Each release pickled other attributes. Those that one lacked get their old meaning."""
        renamed = {"shape": "_shape", "np_random": "_np_random"}
        vars(self).update({renamed.get(name, name): value for name, value in dict(state).items()})
        for name, value in self._implied_state().items():
            if vars(self).get(name) is None:
                vars(self)[name] = value

    def _implied_state(self) -> dict[str, Any]:
        return {}

    @property
    def shape(self) -> Any:
        return self._shape

    @shape.setter
    def shape(self, shape: Any) -> None:
        self._shape = shape

    @property
    def np_random(self) -> Any:
        if self._np_random is None:
            if prng.in_use or had(changes.SHARED_STREAM):
                return prng.np_random
            Space.seed(self)
        return self._np_random

    @np_random.setter
    def np_random(self, generator: Any) -> None:
        self._np_random = generator

    def seed(self, seed: Any = None) -> Any:
        if had(changes.PLAIN_SPACE_SEED):
            self._np_random = seeding.ClassicRandom(seed)
            return [seed]
        self._np_random, used = seeding.np_random(seed)
        return [used]

    def _is_classic(self) -> bool:
        return isinstance(self.np_random, np.random.RandomState)


class Box(Space, spaces.Box):  # type: ignore[misc]
    def __init__(
        self, low: Any, high: Any, shape: Any = None, dtype: Any = None, seed: Any = None
    ) -> None:
        if shape is None:
            shape = (
                (1,) if np.isscalar(low) and np.isscalar(high) else np.broadcast(low, high).shape
            )
        shape = tuple(int(length) for length in np.atleast_1d(shape))
        dtype = np.dtype(_usual_dtype(high) if dtype is None else dtype)
        low, high = (np.broadcast_to(bound, shape) for bound in (low, high))
        bounds = _as_bound(low, dtype), _as_bound(high, dtype)
        super().__init__(*ordered_bounds(*bounds), shape, dtype.type, seed)
        self.low, self.high = bounds
        if dtype.kind != "f":
            self.bounded_below, self.bounded_above = low > -np.inf, high < np.inf

    def _implied_state(self) -> dict[str, Any]:
        if vars(self).keys() >= {"bounded_below", "low_repr"} or "low" not in vars(self):
            return {}
        dtype = np.float64 if self.dtype is None else self.dtype  # Up to 0.9.4 it had none.
        return vars(Box(self.low, self.high, np.shape(self.low), dtype))

    def sample(self, *args: Any, **kwargs: Any) -> Any:
        if _has_mask(args, kwargs):
            return super().sample(*args, **kwargs)
        # Gymnasium draws in the same order, but from 1.0 it clips and floors a little otherwise.
        random, below, above = self.np_random, self.bounded_below, self.bounded_above
        top: Any = self.high
        if self.dtype.kind != "f":
            top = top + 1 if had(changes.BOX_TOP_WRAPS) else top.astype(np.int64) + 1
        drawn = np.empty(self.shape)
        free, floored, capped, boxed = (
            ~(below | above),
            below & ~above,
            above & ~below,
            below & above,
        )
        drawn[free] = random.normal(size=free.sum())
        drawn[floored] = self.low[floored] + random.exponential(size=floored.sum())
        caps = -self.high if had(changes.BOX_CAP_NEGATED) else self.high
        drawn[capped] = caps[capped] - random.exponential(size=capped.sum())
        drawn[boxed] = random.uniform(self.low[boxed], np.asarray(top)[boxed], size=boxed.sum())
        is_floored = self.dtype.kind == "i" and not had(changes.BOX_CUTS_TO_ZERO)
        return np.asarray(np.floor(drawn) if is_floored else drawn).astype(self.dtype)

    def contains(self, x: Any) -> bool:
        """Any dtype will do, as up to gym 0.19: old envs assert this of float64 actions."""
        return _is_within(x, self.shape, self.low, self.high)


def _usual_dtype(high: Any) -> type:
    if had(changes.BOX_GUESSES_BYTES) and np.all(np.equal(high, 255)):
        return np.uint8
    return np.float64 if had(changes.BOX_FLOAT64) else np.float32


def _is_within(value: Any, shape: tuple[int, ...], low: Any, high: Any) -> bool:
    try:
        x = np.asarray(value)
    except ValueError:  # Its rows differ in length.
        return False
    fits = x.shape == shape and x.dtype.kind in "biuf"
    return bool(fits and (low <= x).all() and (x <= high).all())


def _as_bound(bound: np.ndarray, dtype: np.dtype) -> np.ndarray:
    if dtype.kind not in "iu" or np.isfinite(bound).all():
        return bound.astype(dtype)
    whole = np.where(np.isfinite(bound), bound, 0).astype(dtype)
    whole[bound == np.inf], whole[bound == -np.inf] = get_inf(dtype, "+"), get_inf(dtype, "-")
    return whole


def get_inf(dtype: Any, sign: str) -> Any:
    """The bound that stands for infinity in this dtype."""
    dtype = np.dtype(dtype)
    if sign not in ("+", "-"):
        raise TypeError(f'The sign is "+" or "-", not {sign!r}.')
    if dtype.kind == "f":
        return np.inf if sign == "+" else -np.inf
    margin = 2 if since("0.22") and dtype.kind == "i" else 0
    return np.iinfo(dtype).max - margin if sign == "+" else np.iinfo(dtype).min + margin


def _has_mask(args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
    return any(value is not None for value in (*args, *kwargs.values()))


class Discrete(Space, spaces.Discrete):  # type: ignore[misc]
    def __init__(self, n: Any, seed: Any = None, start: int = 0) -> None:
        super().__init__(1, seed=seed)
        # gym took any `n`: 0 as a placeholder, or one far beyond int64.
        is_whole = isinstance(n, int | float | np.integer | np.floating) and n % 1 == 0
        self.n, self.start = int(n) if is_whole else n, int(start)  # type: ignore[assignment]
        if had(changes.DISCRETE_SHAPE):
            self.shape = (self.n,)

    def _implied_state(self) -> dict[str, Any]:
        return {"start": 0, "_shape": (), "dtype": np.dtype(np.int64)}

    def contains(self, x: Any) -> bool:
        is_scalar = isinstance(x, np.generic | np.ndarray) and x.shape == ()
        is_integer = isinstance(x, int) or (is_scalar and x.dtype.kind in "iu")
        return bool(is_integer and self.start <= int(x) < self.start + self.n)

    def sample(self, *args: Any, **kwargs: Any) -> Any:
        if _has_mask(args, kwargs):
            return int(super().sample(*args, **kwargs))
        if self._is_classic():
            return self.start + self.np_random.randint(self.n)
        drawn = self.start + self.np_random.integers(self.n)
        return int(drawn) if since("0.24") else drawn

    def from_jsonable(self, sample_n: Any) -> Any:
        return list(sample_n)


class MultiDiscrete(Space, spaces.MultiDiscrete):  # type: ignore[misc]
    """Takes counts, or the inclusive `[low, high]` pairs of gym 0.9.5 and earlier."""

    def __init__(self, nvec: Any, dtype: Any = None, seed: Any = None, start: Any = None) -> None:
        counts = np.array(nvec)
        if dtype is None and start is None and _holds_pairs(nvec):
            start, counts = counts[:, 0], counts[:, 1] - counts[:, 0] + 1
        super().__init__(counts, dtype or _dtype_of_counts(counts), seed)
        self.start = np.zeros_like(self.nvec) + np.asarray(
            0 if start is None else start, self.dtype
        )
        self.low, self.high = self.start, self.start + self.nvec - 1
        self.num_discrete_space = self.nvec.size

    def _implied_state(self) -> dict[str, Any]:
        known = vars(self).keys()
        if known >= {"nvec", "low"} or not known & {"nvec", "low"}:
            return {}
        if "nvec" in known:
            return vars(MultiDiscrete(self.nvec, self.nvec.dtype))
        return vars(MultiDiscrete(self.high - self.low + 1, start=self.low))

    def sample(self, *args: Any, **kwargs: Any) -> Any:
        if _has_mask(args, kwargs):
            return super().sample(*args, **kwargs)
        shares = self.np_random.random(self.shape)
        drawn = (
            np.rint(shares * (self.nvec - 1)) if had(changes.PAIRS_ROUNDED) else shares * self.nvec
        )
        drawn = self.start + drawn.astype(self.dtype)
        return drawn.tolist() if had(changes.PAIRS) else drawn

    def contains(self, x: Any) -> bool:
        return _is_within(x, self.shape, self.low, self.high)

    def __getitem__(self, index: Any) -> Any:
        counts, start = self.nvec[index], self.start[index]
        part: Space
        if counts.ndim == 0:
            part = Discrete(counts, start=start)
        else:
            part = MultiDiscrete(counts, self.dtype, start=start)
        part.np_random = copy.deepcopy(self.np_random)
        return part


def _dtype_of_counts(counts: np.ndarray) -> type:
    if had(changes.COUNTS_INT8) and counts.max(initial=0) <= np.iinfo(np.int8).max:
        return np.int8
    return np.uint32 if had(changes.COUNTS_UINT32) else np.int64


def _holds_pairs(nvec: Any) -> bool:
    table = np.array(nvec)
    if table.ndim != 2 or table.shape[1] != 2 or (table[:, 0] > table[:, 1]).any():
        return False
    if (table <= 0).any() or had(changes.PAIRS):
        return True
    no_choice = (table[:, 0] == table[:, 1]).all()
    if no_choice or isinstance(nvec, np.ndarray) or since("0.22") or is_pinned():
        return False
    warnings.warn(
        f"MultiDiscrete({nvec}) is read as [low, high] pairs, as up to gym 0.9.5. "
        "If it is a table of counts, pass it as a NumPy array.",
        stacklevel=3,
    )
    return True


class MultiBinary(Space, spaces.MultiBinary):  # type: ignore[misc]
    def _implied_state(self) -> dict[str, Any]:
        return {"_shape": tuple(np.atleast_1d(self.n).tolist()), "dtype": np.dtype(np.int8)}

    def sample(self, *args: Any, **kwargs: Any) -> Any:
        if _has_mask(args, kwargs) or not self._is_classic():
            return super().sample(*args, **kwargs)
        drawn_as = np.int64 if had(changes.BITS_FROM_INTEGERS) else self.dtype
        drawn = self.np_random.randint(2, size=self.shape, dtype=drawn_as)
        return drawn if had(changes.BITS_INT64) else drawn.astype(self.dtype)

    def contains(self, x: Any) -> bool:
        return _is_within(x, self.shape, 0, 1) and not np.mod(x, 1).any()


class Tuple(Space, spaces.Tuple):  # type: ignore[misc]
    def seed(self, seed: Any = None) -> Any:
        return _seed_parts(self, self.spaces, seed)


class Dict(Space, spaces.Dict):  # type: ignore[misc]
    def __init__(self, spaces: Any = None, seed: Any = None, **named: Any) -> None:
        parts = OrderedDict(() if spaces is None else _in_gyms_order(spaces))
        if twice := parts.keys() & named.keys():
            raise ValueError(f"A Dict space has each key once, but {sorted(twice)} came twice.")
        parts.update(named if since("0.26") else _in_gyms_order(named))
        super().__init__(list(parts.items()))
        self.spaces = OrderedDict(self.spaces)
        if isinstance(seed, np.random.Generator):
            self.np_random = seed
        elif seed is not None:
            self.seed(seed)

    def seed(self, seed: Any = None) -> Any:
        seed = [seed[key] for key in self.spaces] if isinstance(seed, dict) else seed
        return _seed_parts(self, self.spaces.values(), seed)

    def sample(self, *args: Any, **kwargs: Any) -> Any:
        return OrderedDict(super().sample(*args, **kwargs))

    def from_jsonable(self, sample_n: Any) -> Any:
        return list(map(OrderedDict, super().from_jsonable(sample_n)))

    def keys(self) -> Any:
        return self.spaces.keys()


def _in_gyms_order(parts: Any) -> Any:
    """gym sorted a plain dict by its keys, where they can be compared."""
    keeps_order = isinstance(parts, OrderedDict) and not had(changes.DICT_ALWAYS_SORTED)
    if isinstance(parts, Mapping) and not keeps_order:
        with contextlib.suppress(TypeError):
            return sorted(parts.items(), key=lambda item: item[0])
    return parts


class _OfLaterGym(Space):
    """Kinds that came after gym 0.21, and so keep Gymnasium's streams."""

    def seed(self, seed: Any = None) -> Any:
        self._np_random, used = seeding.modern_random(seed)
        return [used]

    np_random: Any = spaces.Space.np_random


class Text(_OfLaterGym, spaces.Text):  # type: ignore[misc]
    pass


class Sequence(_OfLaterGym, spaces.Sequence):  # type: ignore[misc]
    stack = False

    def seed(self, seed: Any = None) -> Any:
        return super().seed(seed) + _listed(self.feature_space.seed(seed))


class Graph(_OfLaterGym, spaces.Graph):  # type: ignore[misc]
    def __init__(self, node_space: Any, edge_space: Any, seed: Any = None) -> None:
        edges = None if edge_space is None else to_gymnasium_space(edge_space)
        super().__init__(to_gymnasium_space(node_space), edges, seed)


def _seed_parts(whole: Space, parts: Iterable[Any], seed: Any) -> list[int]:
    parts, used = list(parts), []
    if seed is None or (had(changes.SAME_SEED_FOR_PARTS) and np.isscalar(seed)):
        seed = [seed] * len(parts)
    elif isinstance(seed, int | np.integer):
        used = Space.seed(whole, seed)
        random = whole.np_random
        if whole._is_classic():
            seed = random.randint(np.iinfo(np.int64).max, size=len(parts)).tolist()
        elif had(changes.WIDE_SEEDS_FOR_PARTS):
            seed = random.choice(np.iinfo(np.int64).max, len(parts), replace=False).tolist()
        else:
            seed = random.integers(np.iinfo(np.int32).max, size=len(parts)).tolist()
    for part, part_seed in zip(parts, seed, strict=True):
        used += _listed(part.seed(part_seed))
    return used


def _listed(seeds: Any) -> list[Any]:
    return seeds if isinstance(seeds, list) else [seeds]


def _todays(function: Any, space: Any) -> Any:
    """What Gymnasium has registered for this kind of space."""
    return function.dispatch(next(x for x in type(space).__mro__ if x.__module__ in _GYMNASIUMS))


_GYMNASIUMS = {kind.__module__ for kind in (spaces.Box, spaces.Discrete, spaces.MultiDiscrete)}


@flatten.register(Box)
@flatten.register(Discrete)
def _flatten_in_old_dtype(space: Any, x: Any) -> Any:
    if had(changes.FLAT_FLOAT32) and isinstance(space, Box):
        return np.array(x, np.float32).ravel()
    flat = _todays(flatten, space)(space, x)
    return flat.astype(np.float32) if had(changes.FLAT_FLOAT32) else flat


@flatdim.register(MultiDiscrete)
def _flatdim_of_counts(space: Any) -> int:
    return int(space.nvec.size if had(changes.FLAT_COUNTS) else space.nvec.sum())


@flatten.register(MultiDiscrete)
def _flatten_counts(space: Any, x: Any) -> Any:
    return np.array(x).ravel() if had(changes.FLAT_COUNTS) else _todays(flatten, space)(space, x)


@unflatten.register(MultiDiscrete)
def _unflatten_counts(space: Any, x: Any) -> Any:
    if had(changes.FLAT_COUNTS):
        return np.asarray(x, space.dtype).reshape(space.shape)
    return _todays(unflatten, space)(space, x)


@spaces.flatten_space.register(MultiDiscrete)
def _flatten_space_of_counts(space: Any) -> Any:
    if had(changes.FLAT_COUNTS):
        return spaces.Box(0, space.nvec.ravel(), dtype=space.dtype)
    return _todays(spaces.flatten_space, space)(space)


@unflatten.register(Discrete)
def _unflatten_to_int(space: Any, x: Any) -> int:
    return int(_todays(unflatten, space)(space, x))


@unflatten.register(Dict)
def _unflatten_to_ordered_dict(space: Any, x: Any) -> OrderedDict[Any, Any]:
    return OrderedDict(unflatten.dispatch(spaces.Dict)(space, x))


def flatten_space(space: Any) -> Any:
    flat = rebuilt_for_gym(spaces.flatten_space(space), sys.modules[__name__], Space)
    return Box(flat.low, flat.high, dtype=np.float32) if had(changes.FLAT_FLOAT32) else flat


flatten_space.register = spaces.flatten_space.register  # type: ignore[attr-defined]
