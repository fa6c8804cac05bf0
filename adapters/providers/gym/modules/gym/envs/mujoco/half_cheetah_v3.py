from gymport.adapters.gym.standin.mujoco.v3 import HalfCheetahEnv

__all__ = ["HalfCheetahEnv"]
