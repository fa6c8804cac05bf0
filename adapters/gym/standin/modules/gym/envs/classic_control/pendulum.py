from gymnasium.envs.classic_control.pendulum import angle_normalize

from gymport.adapters.gym.standin.builtin import PendulumEnv

__all__ = ["PendulumEnv", "angle_normalize"]
