from gymport.adapters.gym.standin.vector.base import VectorEnv, VectorEnvWrapper

__all__ = ["VectorEnv", "VectorEnvWrapper"]
