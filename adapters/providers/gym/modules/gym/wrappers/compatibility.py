from gymport.adapters.gym.standin.compatibility import EnvCompatibility, LegacyEnv

__all__ = ["EnvCompatibility", "LegacyEnv"]
