from gymport.adapters.gym.standin.observations import ResizeObservation

__all__ = ["ResizeObservation"]
