from gymport.adapters.gym.standin.wrappers import OrderEnforcing

__all__ = ["OrderEnforcing"]
