from gymport.adapters.gym.standin.spaces import Text

__all__ = ["Text"]
