from gymport.adapters.rllab.experiments.tf.training import NPO

__all__ = ["NPO"]
