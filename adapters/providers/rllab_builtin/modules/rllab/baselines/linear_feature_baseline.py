from gymport.adapters.rllab.experiments.models.baselines import LinearFeatureBaseline

__all__ = ["LinearFeatureBaseline"]
