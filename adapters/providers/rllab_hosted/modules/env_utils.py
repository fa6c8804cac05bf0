from gymport.adapters.rllab.bridge.hosted_spaces import (
    Box,
    Dict,
    Discrete,
    Product,
    convert_gym_space,
)

__all__ = ["Box", "Dict", "Discrete", "Product", "convert_gym_space"]
