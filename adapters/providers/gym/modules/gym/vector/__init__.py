from gymport.adapters.gym.standin.vector import (
    AsyncVectorEnv,
    SyncVectorEnv,
    VectorEnv,
    VectorEnvWrapper,
    make,
)

__all__ = ["AsyncVectorEnv", "SyncVectorEnv", "VectorEnv", "VectorEnvWrapper", "make"]
