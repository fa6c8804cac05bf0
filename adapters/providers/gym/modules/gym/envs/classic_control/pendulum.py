from gymnasium.envs.classic_control.pendulum import angle_normalize

from gymport.adapters.gym.standin.builtin import PendulumEnv, PendulumV0Env

__all__ = ["PendulumEnv", "PendulumV0Env", "angle_normalize"]
