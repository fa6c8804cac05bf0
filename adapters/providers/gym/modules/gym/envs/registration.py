from gymport.adapters.gym.standin import registration

__whole__ = registration
