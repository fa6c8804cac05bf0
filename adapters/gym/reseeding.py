"""Seeds an old env in whichever way it can be seeded."""

import inspect
import random
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from gymport.common.streams import PrivateStreams

from .env_source import random_sources
from .seeding import ClassicRandom, classic_random
from .wrapper_stack import assigned_method, layers, own_method


def seed_method(env: Any) -> Callable[[int], Any] | None:
    # Looked up on the class, since some envs keep a number in an attribute named `seed`.
    for layer in layers(env):
        method = assigned_method(layer, "seed") or own_method(layer, "seed")
        if method := method or own_method(layer, "_seed"):
            return method if inspect.signature(method).parameters else None
    return None


def seed_env(env: Any, seed: int) -> PrivateStreams | None:
    """Seed an env whose reset() takes no seed.

    One that has no seed() and draws from `np.random` or `random` must be called within the
    streams that are returned. The caller's own draws are then left as they were.
    """
    method = seed_method(env)
    if method:
        method(seed)
        return None
    stack = layers(env)
    held = [value for layer in stack for value in getattr(layer, "__dict__", {}).values()]
    generator = getattr(stack[-1], "np_random", None)
    if isinstance(generator, np.random.RandomState):
        stack[-1].np_random = classic_random(seed)
    elif isinstance(generator, np.random.Generator):
        stack[-1].np_random = type(generator)(np.random.PCG64(seed))
    reseed_generators([value for value in held if value is not generator], seed)
    # Private streams are too slow to give to an env that has no use for them.
    sources = random_sources(tuple(map(type, [*reversed(stack), *held])))
    if "spaces" in sources:
        for offset, space in enumerate((stack[-1].action_space, stack[-1].observation_space), 1):
            if hasattr(space, "seed"):
                space.seed(seed + offset)
    return PrivateStreams(seed) if "global" in sources else None


def seeds_itself(env: Any) -> bool:
    """Whether a new env holds a generator to which its own code has given a seed."""
    held = [item for layer in layers(env) for item in getattr(layer, "__dict__", {}).items()]
    return any(_has_chosen_seed(name, value) for name, value in held)


def _has_chosen_seed(name: str, generator: Any) -> bool:
    if isinstance(generator, ClassicRandom):
        return not generator.is_arbitrary
    if isinstance(generator, np.random.RandomState):
        # A real gym seeds its `np_random` in one way, whether or not it is given a number.
        return name != "np_random" and _seed_sequence(generator._bit_generator) is None
    if isinstance(generator, np.random.Generator):  # The system's entropy has 128 bits.
        entropy = getattr(_seed_sequence(generator.bit_generator), "entropy", 0)
        return bool(np.max(entropy) < 2**64)
    return False


def _seed_sequence(bit_generator: Any) -> Any:
    return bit_generator._seed_seq  # It has a public name only from NumPy 1.25.


def reseed_generators(values: Iterable[Any], seed: int) -> None:
    """Seed the generators among these in place, since other objects may share them.

    The first starts as a new one with this seed would. The rest get seeds of their own.
    """
    kinds = (np.random.RandomState, np.random.Generator, random.Random)
    generators = {id(value): value for value in values if isinstance(value, kinds)}
    for index, generator in enumerate(generators.values()):
        own = int(np.random.SeedSequence([seed, index]).generate_state(1)[0]) if index else seed
        if isinstance(generator, np.random.Generator):
            generator.bit_generator.state = type(generator.bit_generator)(own).state
        elif isinstance(generator, np.random.RandomState):
            generator.seed(own % 2**32)
        else:
            generator.seed(own)
