from gymport.adapters.rllab.experiments.tf.models import CategoricalMLPPolicy

__all__ = ["CategoricalMLPPolicy"]
