from gymnasium.wrappers import RescaleAction

__all__ = ["RescaleAction"]
