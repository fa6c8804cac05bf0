from gymport.adapters.gym.standin import prng

__whole__ = prng
