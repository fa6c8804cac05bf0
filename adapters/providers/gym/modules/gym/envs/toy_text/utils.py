from gymport.adapters.gym.standin.discrete import categorical_sample

__all__ = ["categorical_sample"]
