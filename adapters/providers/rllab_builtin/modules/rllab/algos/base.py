from gymport.adapters.rllab.experiments.training.base import Algorithm, RLAlgorithm

__all__ = ["Algorithm", "RLAlgorithm"]
