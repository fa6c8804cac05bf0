from gymport.adapters.gym.standin.observations import NormalizeObservation
from gymport.adapters.gym.standin.wrappers import NormalizeReward, RunningMeanStd

__all__ = ["NormalizeObservation", "NormalizeReward", "RunningMeanStd"]
