from gymport.adapters.gym.standin.compatibility import LegacyEnv
from gymport.adapters.providers.gymnasium0.wrappers import EnvCompatibility

__all__ = ["EnvCompatibility", "LegacyEnv"]
