from gymport.adapters.providers.retro.contest import StochasticFrameSkip

__all__ = ["StochasticFrameSkip"]
