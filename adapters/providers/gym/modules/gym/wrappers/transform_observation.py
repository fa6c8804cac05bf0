from gymport.adapters.gym.standin.observations import TransformObservation

__all__ = ["TransformObservation"]
