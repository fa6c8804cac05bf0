from gymport.adapters.rllab.experiments.models.baselines import Baseline

__all__ = ["Baseline"]
