from gymport.adapters.gym.standin.core import (
    ActionWrapper,
    Env,
    GoalEnv,
    ObservationWrapper,
    RewardWrapper,
    Wrapper,
)
from gymport.adapters.gym.standin.logger import undo_logger_setup
from gymport.adapters.gym.standin.registration import make, register, spec
from gymport.adapters.gym.standin.spaces import Space
from gymport.adapters.gym.standin.version import VERSION as __version__

__all__ = [
    "ActionWrapper",
    "Env",
    "GoalEnv",
    "ObservationWrapper",
    "RewardWrapper",
    "Space",
    "Wrapper",
    "__version__",
    "make",
    "register",
    "spec",
    "undo_logger_setup",
]
