from gymport.adapters.gym.standin import play

__whole__ = play
