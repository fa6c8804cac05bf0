from pytensor import printing

__whole__ = printing
