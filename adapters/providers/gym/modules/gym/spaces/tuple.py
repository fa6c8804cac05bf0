from gymport.adapters.gym.standin.spaces import Tuple

__all__ = ["Tuple"]
