from gymport.adapters.rllab.experiments.tf.training import BatchPolopt

__all__ = ["BatchPolopt"]
