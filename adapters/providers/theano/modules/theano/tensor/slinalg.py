from pytensor.tensor import linalg

__whole__ = linalg
