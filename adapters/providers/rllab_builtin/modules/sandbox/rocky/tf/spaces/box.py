from gymport.adapters.rllab.api.spaces import Box

__all__ = ["Box"]
