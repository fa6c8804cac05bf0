# ruff: noqa: F401
from typing import Any

import pytensor.tensor as pt
from pytensor.scalar import Sigmoid as ScalarSigmoid
from pytensor.scalar import Softplus as ScalarSoftplus
from pytensor.tensor import sigmoid, softplus


def hard_sigmoid(x: Any) -> Any:
    slope = pt.constant(0.2, dtype=pt.sigmoid(x).dtype)
    return pt.clip(x * slope + 0.5, 0, 1)
