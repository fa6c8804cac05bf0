from gymport.adapters.legacy.mujoco.modules.mujoco_py import mjextra

__whole__ = mjextra
