from gymport.adapters.gym.standin.mujoco.v3 import SwimmerEnv

__all__ = ["SwimmerEnv"]
