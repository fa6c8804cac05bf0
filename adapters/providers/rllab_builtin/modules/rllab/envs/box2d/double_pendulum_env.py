from gymport.adapters.rllab.envs.box2d import DoublePendulumEnv

__all__ = ["DoublePendulumEnv"]
