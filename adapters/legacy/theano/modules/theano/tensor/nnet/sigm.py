# ruff: noqa: F401
from typing import Any

import pytensor.tensor as pt
from pytensor.scalar import Sigmoid as ScalarSigmoid
from pytensor.scalar import Softplus as ScalarSoftplus
from pytensor.tensor import sigmoid, softplus


def hard_sigmoid(x: Any) -> Any:
    return pt.clip(0.2 * x + 0.5, 0, 1)
