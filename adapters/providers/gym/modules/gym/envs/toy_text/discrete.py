from gymport.adapters.gym.standin import discrete

__whole__ = discrete
