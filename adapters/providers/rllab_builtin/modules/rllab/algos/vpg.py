from gymport.adapters.rllab.experiments.training.algorithms import VPG

__all__ = ["VPG"]
