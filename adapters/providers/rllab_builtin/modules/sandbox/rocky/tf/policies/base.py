from gymport.adapters.rllab.experiments.models.policies import Policy, StochasticPolicy

__all__ = ["Policy", "StochasticPolicy"]
