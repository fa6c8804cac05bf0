from gymport.adapters.gym.gymnasium0.wrappers import AutoResetWrapper

__all__ = ["AutoResetWrapper"]
