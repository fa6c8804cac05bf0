from gymport.adapters.legacy.mujoco import constants

__whole__ = constants
