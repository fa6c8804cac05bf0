from gymport.adapters.gym.standin.mujoco.v2 import PusherEnv

__all__ = ["PusherEnv"]
