from gymport.adapters.rllab.experiments.training.first_order import FirstOrderOptimizer

__all__ = ["FirstOrderOptimizer"]
