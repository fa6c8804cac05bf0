from gymport.adapters.legacy.mujoco.modules.mujoco_py import mjtypes

__whole__ = mjtypes
