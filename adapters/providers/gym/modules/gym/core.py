from gymport.adapters.gym.standin import core
from gymport.adapters.gym.standin.spaces import Space  # noqa: F401  Its home up to gym 0.10.

__whole__ = core
