from gymnasium.wrappers import TimeLimit

__all__ = ["TimeLimit"]
