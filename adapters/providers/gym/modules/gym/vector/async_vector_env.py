from gymport.adapters.gym.standin.vector.parallel import AsyncState, AsyncVectorEnv

__all__ = ["AsyncState", "AsyncVectorEnv"]
