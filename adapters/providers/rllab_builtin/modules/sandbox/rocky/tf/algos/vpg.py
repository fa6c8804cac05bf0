from gymport.adapters.rllab.experiments.tf.training import VPG

__all__ = ["VPG"]
