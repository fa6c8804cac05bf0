from gymport.adapters.rllab.experiments.tf.envs import VecEnvExecutor

__all__ = ["VecEnvExecutor"]
