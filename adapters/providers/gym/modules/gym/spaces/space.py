from gymport.adapters.gym.standin.spaces import Space

__all__ = ["Space"]
