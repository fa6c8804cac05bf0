from gymport.adapters.gym.standin.wrappers import AutoResetWrapper

__all__ = ["AutoResetWrapper"]
