from gymport.adapters.rllab.experiments.models.nonlinearities import (
    elu,
    leaky_relu,
    relu,
    sigmoid,
    softmax,
    softplus,
    tanh,
)

__all__ = ["elu", "leaky_relu", "relu", "sigmoid", "softmax", "softplus", "tanh"]
