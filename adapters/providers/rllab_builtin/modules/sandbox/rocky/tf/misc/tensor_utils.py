from gymport.adapters.rllab.api import tensor_utils

__whole__ = tensor_utils
