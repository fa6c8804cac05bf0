from gymport.adapters.gym.standin.wrappers import RescaleAction

__all__ = ["RescaleAction"]
