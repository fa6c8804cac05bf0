from gymport.adapters.rllab.experiments.models.policies import GaussianMLPPolicy

__all__ = ["GaussianMLPPolicy"]
