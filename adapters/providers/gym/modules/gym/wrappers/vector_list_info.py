from gymport.adapters.gym.standin.wrappers import VectorListInfo

__all__ = ["VectorListInfo"]
