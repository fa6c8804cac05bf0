from gymport.adapters.gym.standin.vector.batches import (
    BaseGymSpaces,
    batch_space,
    iterate,
)
from gymport.adapters.gym.standin.vector.batches import BaseGymSpaces as _BaseGymSpaces

__all__ = ["BaseGymSpaces", "_BaseGymSpaces", "batch_space", "iterate"]
