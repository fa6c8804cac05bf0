from gymport.adapters.providers.gymnasium0.wrappers import GrayScaleObservation

__all__ = ["GrayScaleObservation"]
