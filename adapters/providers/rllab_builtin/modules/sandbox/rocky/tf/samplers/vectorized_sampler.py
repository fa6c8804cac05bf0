from gymport.adapters.rllab.experiments.tf.samplers import VectorizedSampler

__all__ = ["VectorizedSampler"]
