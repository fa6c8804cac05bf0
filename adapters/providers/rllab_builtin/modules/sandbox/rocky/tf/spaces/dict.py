from gymport.adapters.rllab.api.spaces import Dict

__all__ = ["Dict"]
