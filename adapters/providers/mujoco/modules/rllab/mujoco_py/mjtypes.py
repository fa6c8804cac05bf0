from gymport.adapters.providers.mujoco.modules.mujoco_py import mjtypes

__whole__ = mjtypes
