from gymport.adapters.rllab.experiments.sampling.samplers import BaseSampler, Sampler

__all__ = ["BaseSampler", "Sampler"]
