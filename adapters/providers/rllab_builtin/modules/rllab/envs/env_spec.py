from gymport.adapters.rllab.api.base import EnvSpec

__all__ = ["EnvSpec"]
