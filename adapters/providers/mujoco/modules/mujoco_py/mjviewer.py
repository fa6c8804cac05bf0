from gymport.adapters.mujoco.viewers import MjViewer

__all__ = ["MjViewer", "MjViewerBasic"]

MjViewerBasic = MjViewer
