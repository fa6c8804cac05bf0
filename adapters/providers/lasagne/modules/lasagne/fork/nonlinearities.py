from typing import Any

from theano import tensor

__all__ = ["ScaledTanH", "ScaledTanh", "elu", "softplus"]


class ScaledTanH:
    def __init__(self, scale_in: float = 1, scale_out: float = 1) -> None:
        self.scale_in, self.scale_out = scale_in, scale_out

    def __call__(self, x: Any) -> Any:
        return self.scale_out * tensor.tanh(self.scale_in * x)


ScaledTanh = ScaledTanH


def elu(x: Any) -> Any:
    return tensor.nnet.elu(x)


def softplus(x: Any) -> Any:
    return tensor.nnet.softplus(x)
