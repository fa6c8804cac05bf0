from gymport.adapters.providers.gymnasium0.wrappers import VectorListInfo

__all__ = ["VectorListInfo"]
