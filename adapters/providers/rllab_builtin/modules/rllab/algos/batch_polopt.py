from gymport.adapters.rllab.experiments.sampling.samplers import BaseSampler, BatchSampler
from gymport.adapters.rllab.experiments.training.base import BatchPolopt

__all__ = ["BaseSampler", "BatchPolopt", "BatchSampler"]
