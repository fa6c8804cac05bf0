from gymport.adapters.rllab.api import config

__whole__ = config
