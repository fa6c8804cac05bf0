from gymport.adapters.gym.gymnasium0.wrappers import GrayScaleObservation

__all__ = ["GrayScaleObservation"]
