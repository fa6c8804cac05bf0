from gymport.adapters.rllab.envs.box2d import MountainCarEnv

__all__ = ["MountainCarEnv"]
