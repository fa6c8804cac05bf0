from gymport.adapters.rllab.experiments.models.policies import CategoricalMLPPolicy

__all__ = ["CategoricalMLPPolicy"]
