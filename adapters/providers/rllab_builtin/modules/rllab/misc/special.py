from gymport.adapters.rllab.api import special

__whole__ = special
