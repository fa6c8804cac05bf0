from gymport.adapters.gym.standin.observations import TimeAwareObservation

__all__ = ["TimeAwareObservation"]
