from gymport.adapters.gym.standin.observations import STATE_KEY, PixelObservationWrapper

__all__ = ["STATE_KEY", "PixelObservationWrapper"]
