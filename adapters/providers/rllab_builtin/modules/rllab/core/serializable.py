from gymport.adapters.rllab.api.serializable import Serializable

__all__ = ["Serializable"]
