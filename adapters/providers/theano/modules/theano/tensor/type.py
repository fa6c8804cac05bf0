from pytensor.tensor import type

__whole__ = type
