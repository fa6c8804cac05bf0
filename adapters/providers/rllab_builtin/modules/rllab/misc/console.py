from gymport.adapters.rllab.api import console

__whole__ = console
