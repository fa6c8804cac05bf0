from gymport.adapters.gym.standin.mujoco.v2 import SwimmerEnv

__all__ = ["SwimmerEnv"]
