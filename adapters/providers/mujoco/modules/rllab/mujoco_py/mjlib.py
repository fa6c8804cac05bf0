from gymport.adapters.providers.mujoco.modules.mujoco_py.mjlib import mjlib

__all__ = ["mjlib"]
