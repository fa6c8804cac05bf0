from gymport.adapters.rllab.experiments.models.parameters import Parameterized

__all__ = ["Parameterized"]
