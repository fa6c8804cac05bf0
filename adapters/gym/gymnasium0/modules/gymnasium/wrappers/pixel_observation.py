from gymport.adapters.gym.gymnasium0.wrappers import STATE_KEY, PixelObservationWrapper

__all__ = ["STATE_KEY", "PixelObservationWrapper"]
