from gymport.adapters.rllab.envs.box2d import CartpoleEnv

__all__ = ["CartpoleEnv"]
