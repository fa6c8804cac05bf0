from gymnasium.vector.utils import CloudpickleWrapper, clear_mpi_env_vars

from gymport.adapters.gym.standin.vector.batches import (
    BaseGymSpaces,
    batch_space,
    concatenate,
    create_empty_array,
    create_shared_memory,
    iterate,
    read_from_shared_memory,
    write_to_shared_memory,
)
from gymport.adapters.gym.standin.vector.batches import BaseGymSpaces as _BaseGymSpaces

__all__ = [
    "BaseGymSpaces",
    "CloudpickleWrapper",
    "_BaseGymSpaces",
    "batch_space",
    "clear_mpi_env_vars",
    "concatenate",
    "create_empty_array",
    "create_shared_memory",
    "iterate",
    "read_from_shared_memory",
    "write_to_shared_memory",
]
