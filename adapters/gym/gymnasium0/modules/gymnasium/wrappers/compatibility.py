from gymport.adapters.gym.gymnasium0.wrappers import EnvCompatibility
from gymport.adapters.gym.standin.compatibility import LegacyEnv

__all__ = ["EnvCompatibility", "LegacyEnv"]
