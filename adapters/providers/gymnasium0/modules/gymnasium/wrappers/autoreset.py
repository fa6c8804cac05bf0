from gymport.adapters.providers.gymnasium0.wrappers import AutoResetWrapper

__all__ = ["AutoResetWrapper"]
