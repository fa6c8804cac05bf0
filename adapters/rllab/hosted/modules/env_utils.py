from gymport.adapters.rllab.hosted.spaces import Box, Dict, Discrete, Product, convert_gym_space

__all__ = ["Box", "Dict", "Discrete", "Product", "convert_gym_space"]
