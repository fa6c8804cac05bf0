from gymport.adapters.rllab.experiments.models.network import MLP

__all__ = ["MLP"]
