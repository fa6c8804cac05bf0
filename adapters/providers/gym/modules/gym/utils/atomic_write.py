from gymport.adapters.gym.standin.utilities import atomic_write

__all__ = ["atomic_write"]
