from gymport.adapters.gym.standin.mujoco.v2 import InvertedPendulumEnv

__all__ = ["InvertedPendulumEnv"]
