from gymport.adapters.gym.standin.mujoco.v2 import HumanoidStandupEnv, mass_center

__all__ = ["HumanoidStandupEnv", "mass_center"]
