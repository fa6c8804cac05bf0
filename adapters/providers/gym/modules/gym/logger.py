from gymport.adapters.gym.standin import logger

__whole__ = logger
