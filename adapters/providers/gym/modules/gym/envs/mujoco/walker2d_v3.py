from gymport.adapters.gym.standin.mujoco.v3 import Walker2dEnv

__all__ = ["Walker2dEnv"]
