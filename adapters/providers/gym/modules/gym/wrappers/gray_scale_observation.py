from gymport.adapters.gym.standin.observations import GrayScaleObservation

__all__ = ["GrayScaleObservation"]
