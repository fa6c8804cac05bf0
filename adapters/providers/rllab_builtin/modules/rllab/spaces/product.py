from gymport.adapters.rllab.api.spaces import Product

__all__ = ["Product"]
