"""cuDNN's operations, computed on the CPU."""

from typing import Any

from gymport.adapters.providers.theano.windows import convolve, pool


def dnn_available() -> bool:
    return False


def dnn_conv(
    img: Any,
    kerns: Any,
    border_mode: Any = "valid",
    subsample: Any = (1, 1),
    conv_mode: str = "conv",
    **hints: Any,
) -> Any:
    return convolve(img, kerns, border_mode, subsample, flip=conv_mode == "conv")


def dnn_pool(img: Any, ws: Any, stride: Any = (1, 1), mode: str = "max", pad: Any = (0, 0)) -> Any:
    return pool(img, ws, True, stride, pad, "average_inc_pad" if mode == "average" else mode)
