from gymport.adapters.gym.standin.compatibility import StepAPICompatibility

__all__ = ["StepAPICompatibility"]
