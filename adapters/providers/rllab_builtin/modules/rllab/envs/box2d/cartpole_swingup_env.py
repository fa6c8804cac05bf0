from gymport.adapters.rllab.envs.box2d import CartpoleSwingupEnv

__all__ = ["CartpoleSwingupEnv"]
