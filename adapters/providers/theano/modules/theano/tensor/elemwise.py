from pytensor.tensor import elemwise

__whole__ = elemwise
