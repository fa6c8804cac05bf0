from gymport.adapters.gym.standin.vector.sync import SyncVectorEnv

__all__ = ["SyncVectorEnv"]
