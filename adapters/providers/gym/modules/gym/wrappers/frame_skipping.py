from gymport.adapters.gym.standin.wrappers import SkipWrapper

__all__ = ["SkipWrapper"]
