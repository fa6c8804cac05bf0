"""What one seed of an experiment decides."""

import os
import random
import sys
from dataclasses import dataclass, field
from typing import Any

import numpy as np

_SEED_MODULUS = 4294967294


@dataclass(eq=False)
class Seeding:
    """The streams that one call of `set_seed` started, besides the global ones."""

    seed: int
    weights: np.random.RandomState
    env_seeds: np.random.Generator
    process: int = field(default_factory=os.getpid)


_current: Seeding | None = None


def set_seed(seed: int) -> None:
    """Seed `random`, NumPy's global generator, the initial weights, and every GymEnv."""
    global _current
    seed = int(seed) % _SEED_MODULUS
    random.seed(seed)
    np.random.seed(seed)
    _current = Seeding(seed, np.random.RandomState(seed), np.random.default_rng(seed))
    tensorflow = vars(sys.modules["tensorflow"]) if "tensorflow" in sys.modules else {}
    if "compat" in tensorflow:
        tensorflow["compat"].v1.set_random_seed(seed)


def get_seed() -> int | None:
    return _current.seed if _current else None


def current() -> Seeding | None:
    """A new object after each `set_seed`, which tells a GymEnv to take a new seed."""
    return _current


def weight_rng() -> Any:
    """The generator of initial weights. It is the global one until a seed is set."""
    return _current.weights if _current else np.random


def next_env_seed() -> int | None:
    """A seed for one more env. It takes no draw from the streams that rllab had."""
    return int(_current.env_seeds.integers(2**31)) if _current else None
