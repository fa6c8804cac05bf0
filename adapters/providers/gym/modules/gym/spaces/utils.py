from gymport.adapters.gym.standin.spaces import flatdim, flatten, flatten_space, unflatten

__all__ = ["flatdim", "flatten", "flatten_space", "unflatten"]
