from gymport.adapters.providers.gymnasium0.wrappers import StepAPICompatibility

__all__ = ["StepAPICompatibility"]
