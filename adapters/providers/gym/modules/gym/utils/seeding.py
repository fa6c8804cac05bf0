from gymport.adapters.gym import seeding

__whole__ = seeding
