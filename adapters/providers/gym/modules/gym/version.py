from gymport.adapters.gym.standin.version import VERSION

__all__ = ["VERSION"]
