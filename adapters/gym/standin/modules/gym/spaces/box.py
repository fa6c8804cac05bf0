from gymport.adapters.gym.standin.spaces import Box

__all__ = ["Box"]
