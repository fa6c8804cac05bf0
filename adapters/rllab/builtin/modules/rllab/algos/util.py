from gymport.adapters.rllab.experiments.sampling.samplers import (
    center_advantages,
    shift_advantages_to_positive,
)

__all__ = ["center_advantages", "shift_advantages_to_positive"]
