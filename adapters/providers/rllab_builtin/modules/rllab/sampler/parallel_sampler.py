from gymport.adapters.rllab.experiments.sampling import parallel_sampler

__whole__ = parallel_sampler
