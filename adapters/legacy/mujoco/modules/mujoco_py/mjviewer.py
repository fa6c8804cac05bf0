from gymport.adapters.legacy.mujoco.viewers import MjViewer

__all__ = ["MjViewer", "MjViewerBasic"]

MjViewerBasic = MjViewer
