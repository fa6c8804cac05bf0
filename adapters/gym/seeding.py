"""gym's random streams: a hashed seed and a `RandomState` up to 0.21, a `Generator` after it."""

import hashlib
import secrets
from typing import Any

import numpy as np

from .errors import Error
from .release import since

__all__ = ["RNG", "RandomNumberGenerator", "create_seed", "hash_seed", "np_random"]


class ClassicRandom(np.random.RandomState):
    """A `RandomState` that Gymnasium's envs can draw from too."""

    #: Whether its seed came from the system, and not from the program.
    is_arbitrary = False

    def integers(self, low: Any, high: Any = None, size: Any = None, dtype: Any = int) -> Any:
        return self.randint(low, high, size, dtype)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (0,), self.get_state(legacy=False)


class RandomNumberGenerator(np.random.Generator):
    """A `Generator` with the method names of `RandomState`, as in gym 0.22 to 0.25."""

    def randint(self, low: Any, high: Any = None, size: Any = None, dtype: Any = int) -> Any:
        return self.integers(low, high, size, dtype)

    def rand(self, *shape: int) -> Any:
        return self.random(shape or None)

    def randn(self, *shape: int) -> Any:
        return self.standard_normal(shape or None)

    def random_sample(self, size: Any = None) -> Any:
        return self.random(size)

    def get_state(self) -> Any:
        return self.bit_generator.state

    def set_state(self, state: Any) -> None:
        self.bit_generator.state = state

    def seed(self, seed: Any = None) -> None:
        self.set_state(type(self.bit_generator)(seed).state)

    def __reduce__(self) -> tuple[Any, ...]:
        return reduce_generator(self)

    @staticmethod
    def _generator_ctor(kind: Any = "MT19937", *_: Any) -> "RandomNumberGenerator":
        """The pickles of gym 0.22 to 0.25 call this, and then set the state."""
        return RandomNumberGenerator(getattr(np.random, kind)() if isinstance(kind, str) else kind)


RNG = RandomNumberGenerator


class GeneratorView(np.random.Generator):
    """A `Generator` on the stream of a `RandomState`, whose own methods show through."""

    def __init__(self, original: Any) -> None:
        super().__init__(original._bit_generator)
        self.original = original

    def integers(  # type: ignore[override]
        self, low: Any, high: Any = None, size: Any = None, dtype: Any = int, endpoint: bool = False
    ) -> Any:
        """What `randint` draws, since that is the call which ported wrappers used to make."""
        if endpoint:
            return super().integers(low, high, size, dtype, endpoint)
        return self.original.randint(low, high, size, dtype)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.original, name)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.original,)


def as_classic(generator: Any) -> Any:
    """A plain `RandomState` as a `ClassicRandom` that goes on with its stream."""
    if type(generator) is not np.random.RandomState:
        return generator
    classic = ClassicRandom(0)
    classic.set_state(generator.get_state())
    return classic


def reduce_generator(generator: np.random.Generator) -> tuple[Any, ...]:
    return type(generator), (generator.bit_generator,)


def np_random(seed: int | None = None) -> tuple[Any, int]:
    """The generator that the gym being stood in for made from this seed, and the seed."""
    if since("0.22"):
        return modern_random(seed)
    used = create_seed(_checked(seed))
    generator = classic_random(used)
    generator.is_arbitrary = seed is None
    return generator, used


def modern_random(seed: int | None) -> tuple[RandomNumberGenerator, int]:
    seed = secrets.randbits(128) if seed is None else seed
    return RandomNumberGenerator(np.random.PCG64(_checked(seed))), seed


def classic_random(seed: int) -> ClassicRandom:
    return ClassicRandom(_int_list_from_bigint(hash_seed(create_seed(seed))))


def hash_seed(seed: Any = None, max_bytes: int = 8) -> int:
    text = str(create_seed(None, max_bytes) if seed is None else seed)
    return int.from_bytes(hashlib.sha512(text.encode()).digest()[:max_bytes], "little")


def create_seed(a: int | str | None = None, max_bytes: int = 8) -> int:
    if a is None:
        return secrets.randbits(8 * max_bytes)
    if isinstance(a, str):
        salted = a.encode() + hashlib.sha512(a.encode()).digest()
        return int.from_bytes(salted[:max_bytes], "little")
    if not isinstance(a, int | np.integer):
        raise Error(f"A seed is a whole number or a string, not {a!r}.")
    return int(a) % 256**max_bytes


def _int_list_from_bigint(number: int) -> list[int]:
    """The 32-bit words of a number, lowest first. Old envs call it by this name."""
    return [number >> shift & 0xFFFFFFFF for shift in range(0, number.bit_length() or 1, 32)]


def _checked(seed: Any) -> int | None:
    if seed is not None and not (isinstance(seed, int | np.integer) and seed >= 0):
        raise Error(f"A seed is a whole number from 0 up, or None, not {seed!r}.")
    return None if seed is None else int(seed)
