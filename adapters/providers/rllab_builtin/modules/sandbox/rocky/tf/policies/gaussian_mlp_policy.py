from gymport.adapters.rllab.experiments.tf.models import GaussianMLPPolicy

__all__ = ["GaussianMLPPolicy"]
