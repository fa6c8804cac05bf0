from gymport.adapters.rllab.experiments.tf.envs import TfEnv, to_tf_space

__all__ = ["TfEnv", "to_tf_space"]
