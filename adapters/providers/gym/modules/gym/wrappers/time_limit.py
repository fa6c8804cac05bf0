from gymport.adapters.gym.standin.wrappers import TimeLimit

__all__ = ["TimeLimit"]
