from gymport.adapters.gym.standin.mujoco.v2 import ReacherEnv

__all__ = ["ReacherEnv"]
