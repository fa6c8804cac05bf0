"""Gives an env or policy that draws from the global generators a random stream of its own."""

import random
from typing import Any

import numpy as np


class PrivateStreams:
    """Within `with`, `np.random` and `random` continue from where they last were in it.

    They start as `np.random.seed(seed)` and `random.seed(seed)` leave them.
    """

    def __init__(self, seed: int | None) -> None:
        self._waiting: tuple[Any, Any] = np.random.get_state(legacy=False), random.getstate()
        fits = seed is None or seed < 2**32
        np.random.seed(seed if fits else np.random.SeedSequence(seed).generate_state(4))
        random.seed(seed)
        self._swap()

    def _swap(self, *error: Any) -> None:
        numpy_state, python_state = self._waiting
        self._waiting = np.random.get_state(legacy=False), random.getstate()
        np.random.set_state(numpy_state)
        random.setstate(python_state)

    __enter__ = __exit__ = _swap

    def __setstate__(self, stored: dict[str, Any]) -> None:
        numpy_state, python_state = stored["_waiting"]
        if isinstance(numpy_state, tuple) and isinstance(numpy_state[0], bytes):
            # Version 0.1 stored the twister's key and position as their bytes.
            twister, has_spare, normal = numpy_state
            *key, position = np.frombuffer(twister, np.uint32).tolist()
            numpy_state = "MT19937", key, position, has_spare, normal
        self._waiting = numpy_state, python_state
