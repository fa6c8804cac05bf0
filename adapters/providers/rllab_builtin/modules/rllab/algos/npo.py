from gymport.adapters.rllab.experiments.training.algorithms import NPO

__all__ = ["NPO"]
