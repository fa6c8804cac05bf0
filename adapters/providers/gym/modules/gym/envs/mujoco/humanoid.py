from gymport.adapters.gym.standin.mujoco.v2 import HumanoidEnv, mass_center

__all__ = ["HumanoidEnv", "mass_center"]
