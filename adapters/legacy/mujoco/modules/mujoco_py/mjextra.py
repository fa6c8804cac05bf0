from gymport.adapters.legacy.mujoco.functions import append_objects

__all__ = ["append_objects"]
