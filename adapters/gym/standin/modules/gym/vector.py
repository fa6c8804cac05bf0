from gymport.adapters.gym.standin.vector import SyncVectorEnv, VectorEnv

__all__ = ["SyncVectorEnv", "VectorEnv"]
