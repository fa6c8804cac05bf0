from gymport.adapters.gym.standin.mujoco.v2 import Walker2dEnv

__all__ = ["Walker2dEnv"]
