from gymport.adapters.legacy.mujoco.modules.mujoco_py.mjlib import mjlib

__all__ = ["mjlib"]
