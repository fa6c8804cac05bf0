from gymport.adapters.rllab.experiments.training.conjugate_gradient import cg

__all__ = ["cg"]
