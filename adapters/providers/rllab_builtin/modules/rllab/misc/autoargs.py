from gymport.adapters.rllab.api.decorators import annotation as arg
from gymport.adapters.rllab.api.decorators import annotation as inherit
from gymport.adapters.rllab.api.decorators import annotation as prefix

__all__ = ["arg", "inherit", "prefix"]
