from gymport.adapters.rllab.api.seeding import seed_weights as set_random_seed
from gymport.adapters.rllab.experiments.models.nonlinearities import identity, sigmoid, tanh
from gymport.adapters.rllab.experiments.tf.sessions import (
    ConfigProto,
    Session,
    global_variables_initializer,
    reset_default_graph,
    variable_scope,
)
from gymport.adapters.rllab.experiments.tf.sessions import ConfigProto as GPUOptions
from gymport.adapters.rllab.experiments.tf.sessions import Session as InteractiveSession
from gymport.adapters.rllab.experiments.tf.sessions import (
    global_variables_initializer as initialize_all_variables,
)

__all__ = [
    "ConfigProto",
    "GPUOptions",
    "InteractiveSession",
    "Session",
    "global_variables_initializer",
    "identity",
    "initialize_all_variables",
    "reset_default_graph",
    "set_random_seed",
    "sigmoid",
    "tanh",
    "variable_scope",
]
