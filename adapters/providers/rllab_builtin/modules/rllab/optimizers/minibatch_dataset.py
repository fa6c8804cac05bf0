from gymport.adapters.rllab.experiments.training.first_order import BatchDataset

__all__ = ["BatchDataset"]
