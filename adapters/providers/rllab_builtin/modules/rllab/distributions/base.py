from gymport.adapters.rllab.experiments.models.distributions import Distribution

__all__ = ["Distribution"]
