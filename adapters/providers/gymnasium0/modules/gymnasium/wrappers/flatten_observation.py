from gymnasium.wrappers import FlattenObservation

__all__ = ["FlattenObservation"]
