from pytensor.tensor import subtensor

__whole__ = subtensor
