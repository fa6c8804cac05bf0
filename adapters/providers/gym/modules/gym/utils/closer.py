from gymport.adapters.gym.standin.utilities import Closer

__all__ = ["Closer"]
