from gymport.adapters.gym.standin.spaces import MultiDiscrete

__all__ = ["MultiDiscrete"]
