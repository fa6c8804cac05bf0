from gymport.adapters.legacy.mujoco.functions import EarlyFunctions

__all__ = ["mjlib"]

mjlib = EarlyFunctions()
