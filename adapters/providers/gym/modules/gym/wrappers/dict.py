from gymport.adapters.gym.standin.observations import FlattenDictWrapper

__all__ = ["FlattenDictWrapper"]
