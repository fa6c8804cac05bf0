from pytensor.scalar import basic

__whole__ = basic

Inv, Sgn = basic.Reciprocal, basic.Sign
