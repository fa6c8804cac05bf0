from gymnasium.wrappers import ResizeObservation

__all__ = ["ResizeObservation"]
