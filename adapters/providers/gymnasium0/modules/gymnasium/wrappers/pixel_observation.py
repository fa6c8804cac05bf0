from gymport.adapters.providers.gymnasium0.wrappers import STATE_KEY, PixelObservationWrapper

__all__ = ["STATE_KEY", "PixelObservationWrapper"]
