from gymport.adapters.mujoco import constants

__whole__ = constants
