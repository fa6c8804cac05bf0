from gymport.adapters.gym.standin.vector.batches import concatenate, create_empty_array

__all__ = ["concatenate", "create_empty_array"]
