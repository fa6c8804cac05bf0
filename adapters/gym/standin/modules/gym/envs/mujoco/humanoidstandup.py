from gymport.adapters.gym.standin.mujoco.v2 import HumanoidStandupEnv

__all__ = ["HumanoidStandupEnv"]
