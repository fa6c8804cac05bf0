from collections.abc import Sequence
from typing import Any

from gymport.adapters.providers.theano.windows import convolve


def conv2d(
    input: Any,
    filters: Any,
    input_shape: Any = None,
    filter_shape: Any = None,
    border_mode: Any = "valid",
    subsample: Sequence[int] = (1, 1),
    filter_flip: bool = True,
    image_shape: Any = None,
    filter_dilation: Any = 1,
) -> Any:
    """The shapes were hints for speed."""
    return convolve(input, filters, border_mode, subsample, filter_flip, filter_dilation)


def conv3d(
    input: Any,
    filters: Any,
    input_shape: Any = None,
    filter_shape: Any = None,
    border_mode: Any = "valid",
    subsample: Sequence[int] = (1, 1, 1),
    filter_flip: bool = True,
    filter_dilation: Any = 1,
) -> Any:
    return convolve(input, filters, border_mode, subsample, filter_flip, filter_dilation)
