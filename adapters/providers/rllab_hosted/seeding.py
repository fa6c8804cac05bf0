"""Lets the copy's `set_seed` reach the envs that gymport wraps, which have own generators."""

import functools
from typing import Any

from ...rllab.api.seeding import seed_envs


def seed_envs_too(ext: Any) -> None:
    original = ext.set_seed

    @functools.wraps(original)
    def set_seed(seed: Any, *args: Any, **kwargs: Any) -> Any:
        result = original(seed, *args, **kwargs)
        if seed is not None:
            seed_envs(seed)
        return result

    ext.set_seed = set_seed
