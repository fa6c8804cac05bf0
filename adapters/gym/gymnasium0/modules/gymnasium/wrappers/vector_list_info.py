from gymport.adapters.gym.gymnasium0.wrappers import VectorListInfo

__all__ = ["VectorListInfo"]
