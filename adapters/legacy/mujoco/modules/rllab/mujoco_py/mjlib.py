from gymport.adapters.legacy.mujoco.modules.mujoco_py import mjlib

__whole__ = mjlib
