from gymport.adapters.gym.standin.observations import FilterObservation

__all__ = ["FilterObservation"]
