from gymport.adapters.rllab.experiments.sampling.pool import (
    SharedGlobal,
    StatefulPool,
    singleton_pool,
)
from gymport.adapters.rllab.experiments.sampling.progress import ProgBarCounter

__all__ = ["ProgBarCounter", "SharedGlobal", "StatefulPool", "singleton_pool"]
