from gymport.adapters.gym.standin.spaces import Dict

__all__ = ["Dict"]
