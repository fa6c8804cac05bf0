"""The one generator that all spaces sampled from up to gym 0.10."""

import numpy as np

__all__ = ["np_random", "seed"]

np_random = np.random.RandomState(0)
# Under a later release, it serves only code that has seeded it.
in_use = False


def seed(seed: int | None = None) -> None:
    global in_use
    in_use = True
    np_random.seed(seed)
