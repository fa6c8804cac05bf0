from gymnasium.wrappers import TimeAwareObservation

__all__ = ["TimeAwareObservation"]
