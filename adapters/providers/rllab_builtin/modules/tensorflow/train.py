from gymport.adapters.rllab.experiments.training.updates import Adam as AdamOptimizer
from gymport.adapters.rllab.experiments.training.updates import (
    GradientDescent as GradientDescentOptimizer,
)
from gymport.adapters.rllab.experiments.training.updates import Momentum as MomentumOptimizer

__all__ = ["AdamOptimizer", "GradientDescentOptimizer", "MomentumOptimizer"]
