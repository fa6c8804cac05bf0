from gymport.adapters.rllab.experiments.training.conjugate_gradient import (
    ConjugateGradientOptimizer,
    FiniteDifferenceHvp,
    PerlmutterHvp,
)

__all__ = ["ConjugateGradientOptimizer", "FiniteDifferenceHvp", "PerlmutterHvp"]
