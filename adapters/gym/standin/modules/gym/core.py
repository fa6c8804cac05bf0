from gymport.adapters.gym.standin import core

__whole__ = core
