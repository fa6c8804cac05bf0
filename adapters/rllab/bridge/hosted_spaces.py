"""gymport's rllab spaces as the hosted copy's, which its policies and wrappers test for."""

from typing import Any

from rllab.spaces import Box, Discrete, Product
from rllab.spaces.base import Space

from ..api import spaces as ours
from . import space_conversion

__all__ = ["Box", "Dict", "Discrete", "Product", "convert_gym_space", "hosted_space"]


class Dict(ours.Dict, Space):
    """Dicts with one item from each named part. rllab itself has no such space."""

    def new_tensor_variable(self, name: str, extra_dims: int) -> Any:
        return Product(list(self.spaces.values())).new_tensor_variable(name, extra_dims)


def hosted_space(space: Any) -> Any:
    """One that is the copy's already is returned as it is."""
    match space:
        case Space():
            return space
        case ours.Box():
            return Box(space.low, space.high)
        case ours.Discrete():
            return Discrete(space.n)
        case ours.Product():
            return Product([hosted_space(part) for part in space.components])
        case ours.Dict():
            return Dict([(key, hosted_space(part)) for key, part in space.spaces.items()])
    return space


def convert_gym_space(space: Any) -> Any:
    """The copy's space for a space of Gymnasium or any gym."""
    is_hosted = isinstance(space, Space)
    return space if is_hosted else hosted_space(space_conversion.convert_gym_space(space))
