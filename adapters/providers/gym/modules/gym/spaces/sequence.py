from gymport.adapters.gym.standin.spaces import Sequence

__all__ = ["Sequence"]
