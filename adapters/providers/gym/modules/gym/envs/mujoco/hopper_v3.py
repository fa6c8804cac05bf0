from gymport.adapters.gym.standin.mujoco.v3 import HopperEnv

__all__ = ["HopperEnv"]
