from gymport.adapters.rllab.experiments.sampling.replay_pool import ReplayPool
from gymport.adapters.rllab.experiments.sampling.samplers import (
    center_advantages,
    shift_advantages_to_positive,
)

__all__ = ["ReplayPool", "center_advantages", "shift_advantages_to_positive"]
