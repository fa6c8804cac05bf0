from gymport.adapters.legacy.mujoco.viewers import EarlyViewer as MjViewer

__all__ = ["MjViewer"]
