from gymport.adapters.gym.standin.mujoco.v2 import HopperEnv

__all__ = ["HopperEnv"]
