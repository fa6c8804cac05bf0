from gymport.adapters.gym.standin import spaces

__whole__ = spaces
