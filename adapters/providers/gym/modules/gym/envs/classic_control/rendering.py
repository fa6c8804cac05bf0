from gymport.adapters.gym.standin import rendering

__whole__ = rendering
