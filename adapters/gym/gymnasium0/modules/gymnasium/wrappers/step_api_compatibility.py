from gymport.adapters.gym.gymnasium0.wrappers import StepAPICompatibility

__all__ = ["StepAPICompatibility"]
