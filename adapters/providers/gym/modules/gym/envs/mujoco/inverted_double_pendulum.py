from gymport.adapters.gym.standin.mujoco.v2 import InvertedDoublePendulumEnv

__all__ = ["InvertedDoublePendulumEnv"]
