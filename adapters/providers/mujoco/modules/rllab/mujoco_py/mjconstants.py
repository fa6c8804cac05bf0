from gymport.adapters.providers.mujoco.modules.mujoco_py import mjconstants

__whole__ = mjconstants
