from gymport.adapters.rllab.experiments.tf.samplers import BatchSampler

__all__ = ["BatchSampler"]
