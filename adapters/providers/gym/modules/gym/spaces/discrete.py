from gymport.adapters.gym.standin.spaces import Discrete

__all__ = ["Discrete"]
