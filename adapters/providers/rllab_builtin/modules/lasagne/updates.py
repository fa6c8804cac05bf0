from gymport.adapters.rllab.experiments.training.updates import Adagrad as adagrad
from gymport.adapters.rllab.experiments.training.updates import Adam as adam
from gymport.adapters.rllab.experiments.training.updates import GradientDescent as sgd
from gymport.adapters.rllab.experiments.training.updates import Momentum as momentum
from gymport.adapters.rllab.experiments.training.updates import (
    NesterovMomentum as nesterov_momentum,
)
from gymport.adapters.rllab.experiments.training.updates import RMSProp as rmsprop

__all__ = ["adagrad", "adam", "momentum", "nesterov_momentum", "rmsprop", "sgd"]
