from gymport.adapters.rllab.experiments.tf.training import FirstOrderOptimizer

__all__ = ["FirstOrderOptimizer"]
