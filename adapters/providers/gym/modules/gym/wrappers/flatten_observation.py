from gymport.adapters.gym.standin.observations import FlattenObservation

__all__ = ["FlattenObservation"]
