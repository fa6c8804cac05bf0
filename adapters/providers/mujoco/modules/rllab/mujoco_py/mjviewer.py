from gymport.adapters.mujoco.viewers import EarlyViewer as MjViewer

__all__ = ["MjViewer"]
