from gymport.adapters.rllab.experiments.training.algorithms import TRPO

__all__ = ["TRPO"]
