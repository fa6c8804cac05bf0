from gymport.adapters.rllab.experiments.models.distributions import DiagonalGaussian

__all__ = ["DiagonalGaussian"]
