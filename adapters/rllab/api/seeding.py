"""What one seed of an experiment decides."""

import itertools
import os
import random
import sys
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...hook.seeding import seed_as_rllab

_SEED_MODULUS = 4294967294


@dataclass
class _Seeding:
    """One call of `set_seed`, and the stream of seeds for envs that it started."""

    seed: int
    env_seeds: np.random.Generator
    stamp: tuple[int, int]


_current: _Seeding | None = None
_weights: Any = np.random
_calls = itertools.count()


def set_seed(seed: int) -> None:
    """Seed `random`, NumPy's global generator, the initial weights, and every GymEnv."""
    seed_as_rllab(_set_seed, int(seed))


def seed_worker(seed: int) -> None:
    """For a seed that comes from `get_seed`, which `--seed` has replaced already."""
    seed_as_rllab(_set_seed, seed, is_settled=True)


def _set_seed(seed: int) -> None:
    seed = int(seed) % _SEED_MODULUS
    random.seed(seed)
    np.random.seed(seed)
    seed_weights(seed)
    seed_envs(seed)
    tensorflow = vars(sys.modules["tensorflow"]) if "tensorflow" in sys.modules else {}
    if "compat" in tensorflow:
        tensorflow["compat"].v1.set_random_seed(seed)


def seed_envs(seed: int) -> None:
    """Start a new stream of seeds for the envs that gymport wraps."""
    global _current
    seed, call = int(seed) % _SEED_MODULUS, (os.getpid(), next(_calls))
    _current = _Seeding(seed, np.random.default_rng(seed), call)


def seed_weights(seed: int) -> None:
    """Give the initial weights a stream of their own."""
    global _weights
    _weights = np.random.RandomState(int(seed) % _SEED_MODULUS)


def get_seed() -> int | None:
    return _current.seed if _current else None


def stamp() -> tuple[int, int] | None:
    """The process and number of the last `set_seed`. A new one tells a GymEnv to reseed."""
    return _current.stamp if _current else None


def seeded_in_this_process() -> bool:
    return _current is not None and _current.stamp[0] == os.getpid()


def weight_rng() -> Any:
    """The generator of initial weights. It is the global one until a seed is set."""
    return _weights


def next_env_seed() -> int | None:
    """A seed for one more env. It takes no draw from the streams that rllab had."""
    return int(_current.env_seeds.integers(2**31)) if _current else None
