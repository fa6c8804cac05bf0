from gymnasium.envs.classic_control.acrobot import bound, rk4, wrap

from gymport.adapters.gym.standin.builtin import AcrobotEnv

__all__ = ["AcrobotEnv", "bound", "rk4", "wrap"]
