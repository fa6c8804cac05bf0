from gymport.adapters.rllab.experiments.tf.training import TRPO

__all__ = ["TRPO"]
