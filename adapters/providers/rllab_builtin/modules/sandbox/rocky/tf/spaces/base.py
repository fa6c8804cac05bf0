from gymport.adapters.rllab.api.spaces import Space

__all__ = ["Space"]
