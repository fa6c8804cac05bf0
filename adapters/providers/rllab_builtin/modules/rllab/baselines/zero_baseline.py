from gymport.adapters.rllab.experiments.models.baselines import ZeroBaseline

__all__ = ["ZeroBaseline"]
