from gymport.adapters.mujoco.functions import append_objects

__all__ = ["append_objects"]
