from gymport.adapters.rllab.experiments.models.distributions import Categorical

__all__ = ["Categorical"]
