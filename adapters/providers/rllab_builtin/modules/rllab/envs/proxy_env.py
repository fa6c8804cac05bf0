from gymport.adapters.rllab.api.base import ProxyEnv

__all__ = ["ProxyEnv"]
