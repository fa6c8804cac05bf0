from gymport.adapters.rllab.api import logger

__whole__ = logger
