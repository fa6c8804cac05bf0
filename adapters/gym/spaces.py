"""Converts spaces between Gymnasium and every era of gym, keeping order, dtype and `start`."""

import inspect
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from gymport.common.errors import UsageError

from .late_base import Hosted

_KINDS = frozenset(
    "Box Dict Discrete Graph MultiBinary MultiDiscrete OneOf Sequence Text Tuple".split()  # noqa: SIM905
)


def space_kind(space: object) -> str | None:
    """The name of the standard space that this one is or derives from, in any library."""
    return next((cls.__name__ for cls in type(space).__mro__ if cls.__name__ in _KINDS), None)


def to_gymnasium_space(space: Any) -> gymnasium.Space:
    """The Gymnasium space for a space of any gym. One of Gymnasium's is returned as it is."""
    if isinstance(space, CarriedToGym):
        return space.original
    if _is_plain_gymnasium(space):
        return space
    if isinstance(space, list | tuple) and space and all(map(space_kind, space)):
        return spaces.Tuple(map(to_gymnasium_space, space))  # gym never asked for a real space.
    converted = _rebuild(space, spaces, to_gymnasium_space)
    if converted is not None:
        return converted
    if space_kind(space) == "MultiDiscrete":  # Gymnasium 0.28 has no `start` for it.
        counts, start = _counts_and_start(space)
        return spaces.Box(start, start + counts - 1, dtype=counts.dtype.type)
    if isinstance(space, gymnasium.Space):
        return space
    if not (hasattr(space, "sample") and hasattr(space, "contains")):
        raise UsageError(f"{space!r} is not a space: it needs sample() and contains().")
    return CarriedToGymnasium(space)


def rebuilt_for_gym(space: gymnasium.Space, library: Any, base: type) -> Any:
    """The space from the classes in a gym's `spaces`, or else as a subclass of its `Space`."""
    if isinstance(space, CarriedToGymnasium):
        return space.original
    converted = _rebuild(space, library, lambda part: rebuilt_for_gym(part, library, base))
    return CarriedToGym.on(base)(space) if converted is None else converted


class _Carried:
    """A space that the other library has no class for. It answers for the original."""

    def __init__(self, original: Any) -> None:
        self.original = original

    def __getattr__(self, name: str) -> Any:
        if name == "original" or name.startswith("__"):
            raise AttributeError(name)
        return getattr(self.original, name)

    @property
    def shape(self) -> Any:
        return getattr(self.original, "shape", None)

    @property
    def dtype(self) -> Any:
        return getattr(self.original, "dtype", None)

    def sample(self, *args: Any, **kwargs: Any) -> Any:
        return self.original.sample(*args, **kwargs)

    def contains(self, x: Any) -> bool:
        return bool(self.original.contains(x))

    def seed(self, seed: Any = None) -> Any:
        return self.original.seed(seed) if hasattr(self.original, "seed") else []

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Carried) and self.original == other.original

    def __repr__(self) -> str:
        return f"Carried({self.original!r})"


class CarriedToGymnasium(_Carried, gymnasium.Space):  # type: ignore[misc, override]
    is_np_flattenable = False


class CarriedToGym(_Carried, Hosted):
    pass


def _is_plain_gymnasium(space: Any) -> bool:
    """The stand-in's spaces derive from Gymnasium's, but draw gym's random streams."""
    if not isinstance(space, gymnasium.Space) or hasattr(type(space), "_stands_in_for_gym"):
        return False
    if isinstance(space, spaces.Dict):
        return all(map(_is_plain_gymnasium, space.spaces.values()))
    return not isinstance(space, spaces.Tuple) or all(map(_is_plain_gymnasium, space.spaces))


def _rebuild(space: Any, library: Any, convert: Any) -> Any:
    """The same space from `library`'s classes, or None if they cannot express it."""
    kind = space_kind(space)
    build: Any = getattr(library, kind, None) if kind else None
    if build is None:
        return None
    match kind:
        case "Box":
            return _box(space, build)
        case "Discrete":
            if not (isinstance(space.n, int | float | np.number) and 0 < space.n < 2**63):
                return None  # gym took any `n`, such as the count of a board's positions.
            start = int(getattr(space, "start", 0))
            if start and not _takes(build, "start"):
                return None
            options = {"start": start} if start else {}
            return _with_dtype(build, _dtype(space, np.int64), int(space.n), **options)
        case "MultiDiscrete":
            return _multi_discrete(space, build)
        case "MultiBinary":
            return _multi_binary(space, build)
        case "Tuple" | "OneOf":
            return build(tuple(map(convert, space.spaces)))
        case "Dict":
            # A list of pairs is the one spelling that no release sorts.
            return build([(key, convert(part)) for key, part in space.spaces.items()])
        case "Text":
            characters = getattr(space, "character_list", None) or sorted(space.charset)
            charset = "".join(characters)
            return build(max_length=space.max_length, min_length=space.min_length, charset=charset)
        case "Sequence":
            if not getattr(space, "stack", False):
                return build(convert(space.feature_space))
            stacks = _takes(build, "stack")
            return build(convert(space.feature_space), stack=True) if stacks else None
        case _:
            edges = None if space.edge_space is None else convert(space.edge_space)
            return build(convert(space.node_space), edges)


def _takes(build: type, argument: str) -> bool:
    return argument in inspect.signature(build.__init__).parameters  # type: ignore[misc]


def _dtype(space: Any, default: type) -> np.dtype:
    dtype = getattr(space, "dtype", None)
    return np.dtype(default if dtype is None else dtype)


def _with_dtype(build: type, dtype: np.dtype, *args: Any, **options: Any) -> Any:
    if _takes(build, "dtype"):
        return build(*args, dtype=dtype.type, **options)
    space = build(*args, **options)
    space.dtype = dtype
    return space


def ordered_bounds(low: np.ndarray, high: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Bounds that Gymnasium's Box accepts. gym's also took NaN, and a low above its high."""
    ordered, zero = low <= high, np.zeros_like(low)
    return np.where(ordered, low, zero), np.where(ordered, high, zero)


def _box(space: Any, build: type) -> Any:
    # A Box had no dtype up to gym 0.9.4, and held any real numbers: float64 loses none.
    dtype = _dtype(space, np.float64)
    low, high = np.array(space.low, dtype), np.array(space.high, dtype)
    if dtype.kind == "i":
        # gym casts an infinite bound to the least integer, whichever its sign.
        high[(high == np.iinfo(dtype).min) & (high < low)] = np.iinfo(dtype).max
    box = _with_dtype(build, dtype, *ordered_bounds(low, high))
    box.low, box.high = low, high
    for side in ("bounded_below", "bounded_above"):
        if dtype.kind == "i" and hasattr(space, side):
            setattr(box, side, getattr(space, side) & getattr(box, side, True))
    return box


def _counts_and_start(space: Any) -> tuple[np.ndarray, np.ndarray]:
    dtype = _dtype(space, np.int64)
    if hasattr(space, "nvec"):
        counts = np.array(space.nvec, dtype)
        return counts, np.array(getattr(space, "start", np.zeros_like(counts)), dtype)
    return np.array(space.high - space.low + 1, dtype), np.array(space.low, dtype)


def _multi_discrete(space: Any, build: type) -> Any:
    counts, start = _counts_and_start(space)
    if _takes(build, "start"):
        return build(counts, dtype=counts.dtype.type, start=start)
    if _takes(build, "nvec"):
        return None if start.any() else _with_dtype(build, counts.dtype, counts)
    if counts.ndim != 1:
        return None
    inclusive_pairs = np.stack([start, start + counts - 1], axis=1).tolist()
    return _with_dtype(build, counts.dtype, inclusive_pairs)


def _multi_binary(space: Any, build: type) -> Any:
    if np.ndim(space.n) == 0:
        return build(int(space.n))
    shape = tuple(int(length) for length in space.n)
    converted = build(shape)
    # Early releases take one length only, and make nonsense of a shape.
    return converted if getattr(converted, "shape", None) == shape else None
