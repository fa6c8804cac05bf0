from gymnasium.vector.utils import batch_space, iterate

__all__ = ["batch_space", "iterate"]
