from gymport.adapters.rllab.api.spaces import Box, Dict, Discrete, Product
from gymport.adapters.rllab.bridge.space_conversion import convert_gym_space

__all__ = ["Box", "Dict", "Discrete", "Product", "convert_gym_space"]
