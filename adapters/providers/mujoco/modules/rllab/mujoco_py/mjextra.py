from gymport.adapters.providers.mujoco.modules.mujoco_py import mjextra

__whole__ = mjextra
