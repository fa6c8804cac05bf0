from gymport.adapters.rllab.experiments.models import nonlinearities

__whole__ = nonlinearities
