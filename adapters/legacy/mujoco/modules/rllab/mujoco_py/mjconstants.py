from gymport.adapters.legacy.mujoco.modules.mujoco_py import mjconstants

__whole__ = mjconstants
