from gymport.adapters.gym.standin.mujoco.v2 import HalfCheetahEnv

__all__ = ["HalfCheetahEnv"]
