from gymport.adapters.gym.standin.mujoco.v3 import HumanoidEnv, mass_center

__all__ = ["HumanoidEnv", "mass_center"]
