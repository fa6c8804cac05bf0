"""Gives an env or policy that draws from the global generators a random stream of its own."""

import ctypes
import functools
import random
from typing import Any

import numpy as np

_KEY_WORDS = 624
_BLANK_KEY = [0] * _KEY_WORDS


def _bit_generator() -> Any:
    return np.random.mtrand._rand._bit_generator  # type: ignore[attr-defined]


@functools.lru_cache(maxsize=1)
def _memory_of(generator: np.random.MT19937) -> memoryview:
    """The twister's key and position. NumPy's get_state and set_state copy it word by word."""
    memory = ctypes.c_ubyte * (4 * (_KEY_WORDS + 1))
    return memoryview(memory.from_address(generator.ctypes.state_address)).cast("B")


def _take_numpy_state() -> Any:
    """The state of NumPy's global generator, which is left in a state of no use."""
    generator = _bit_generator()
    if not isinstance(generator, np.random.MT19937):
        return np.random.get_state(legacy=False)
    memory = _memory_of(generator)
    twister = memory.tobytes()
    # Normals are made in pairs. If one was left over, drawing it does not move the twister.
    normal = np.random.standard_normal()
    return twister, memory.tobytes() == twister, normal


def _put_numpy_state(state: Any) -> None:
    if isinstance(state, dict):
        return np.random.set_state(state)
    twister, has_spare, normal = state
    np.random.set_state(("MT19937", _BLANK_KEY, 0, has_spare, normal))  # type: ignore[arg-type]
    _memory_of(_bit_generator())[:] = twister
    return None


class PrivateStreams:
    """Within `with`, `np.random` and `random` continue from where they last were in it.

    They start as `np.random.seed(seed)` and `random.seed(seed)` leave them.
    """

    def __init__(self, seed: int | None) -> None:
        self._waiting = _take_numpy_state(), random.getstate()
        fits = seed is None or seed < 2**32
        np.random.seed(seed if fits else np.random.SeedSequence(seed).generate_state(4))
        random.seed(seed)
        self._swap()

    def _swap(self, *error: Any) -> None:
        numpy_state, python_state = self._waiting
        self._waiting = _take_numpy_state(), random.getstate()
        _put_numpy_state(numpy_state)
        random.setstate(python_state)

    __enter__ = __exit__ = _swap
