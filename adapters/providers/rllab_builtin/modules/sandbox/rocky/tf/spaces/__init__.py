from gymport.adapters.rllab.api.spaces import Box, Dict, Discrete, Product

__all__ = ["Box", "Dict", "Discrete", "Product"]
