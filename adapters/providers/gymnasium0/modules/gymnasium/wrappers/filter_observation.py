from gymnasium.wrappers import FilterObservation

__all__ = ["FilterObservation"]
