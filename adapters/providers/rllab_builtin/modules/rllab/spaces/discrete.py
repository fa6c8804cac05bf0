from gymport.adapters.rllab.api.spaces import Discrete

__all__ = ["Discrete"]
