"""A random whole number, with NumPy's draws, that a kernel gets without allocating."""

from typing import Any

import numpy as np
from numpy.random import Generator


def below(rng: Generator, bound: int) -> int:
    return int(rng.integers(0, bound))


def teach_numba() -> bool:
    """Compile `below` to the function behind Numba's `integers`, which allocates at every call.

    That function is private, so this returns whether this Numba has it.
    """
    from numba.extending import overload

    try:
        from numba.np.random.random_methods import buffered_bounded_lemire_uint32
    except ImportError:
        return False

    def compiled_below(rng: Any, bound: Any) -> Any:
        if bound == 1:
            return 0
        return np.int64(buffered_bounded_lemire_uint32(rng.bit_generator, bound - 1))

    overload(below, strict=False)(lambda rng, bound: compiled_below)
    return True
