from gymport.adapters.rllab.envs.normalized import NormalizedEnv, normalize

__all__ = ["NormalizedEnv", "normalize"]
