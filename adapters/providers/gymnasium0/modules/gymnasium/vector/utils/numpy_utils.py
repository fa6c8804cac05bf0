from gymnasium.vector.utils import concatenate, create_empty_array

__all__ = ["concatenate", "create_empty_array"]
