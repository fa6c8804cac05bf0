from gymport.adapters.gym.standin.mujoco.v2 import AntEnv

__all__ = ["AntEnv"]
