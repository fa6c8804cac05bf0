from gymport.envs.platoon import legacy

__whole__ = legacy
