from gymport.adapters.gym import errors

__whole__ = errors
