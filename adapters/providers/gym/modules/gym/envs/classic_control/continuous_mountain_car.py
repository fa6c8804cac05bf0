from gymport.adapters.gym.standin.builtin import Continuous_MountainCarEnv

__all__ = ["Continuous_MountainCarEnv"]
