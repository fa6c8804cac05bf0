from pytensor.tensor import variable

__whole__ = variable
