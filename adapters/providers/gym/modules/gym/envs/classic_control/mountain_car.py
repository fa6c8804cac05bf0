from gymport.adapters.gym.standin.builtin import MountainCarEnv

__all__ = ["MountainCarEnv"]
