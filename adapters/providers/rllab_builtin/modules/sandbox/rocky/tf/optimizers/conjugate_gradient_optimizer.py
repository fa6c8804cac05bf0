from gymport.adapters.rllab.experiments.tf.training import ConjugateGradientOptimizer
from gymport.adapters.rllab.experiments.training.conjugate_gradient import (
    FiniteDifferenceHvp,
    PerlmutterHvp,
)

__all__ = ["ConjugateGradientOptimizer", "FiniteDifferenceHvp", "PerlmutterHvp"]
