from gymport.adapters.gym.standin.spaces import MultiBinary

__all__ = ["MultiBinary"]
