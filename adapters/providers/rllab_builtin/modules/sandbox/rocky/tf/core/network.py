from gymport.adapters.rllab.experiments.tf.models import MLP

__all__ = ["MLP"]
