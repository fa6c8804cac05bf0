from gymport.adapters.gym.standin.mujoco.v3 import AntEnv

__all__ = ["AntEnv"]
