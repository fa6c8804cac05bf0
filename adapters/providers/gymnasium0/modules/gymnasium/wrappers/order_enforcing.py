from gymnasium.wrappers import OrderEnforcing

__all__ = ["OrderEnforcing"]
