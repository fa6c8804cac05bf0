from pytensor import scalar

__whole__ = scalar

Scalar = scalar.ScalarType
