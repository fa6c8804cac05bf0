from gymport.adapters.mujoco.functions import EarlyFunctions

__all__ = ["mjlib"]

mjlib = EarlyFunctions()
