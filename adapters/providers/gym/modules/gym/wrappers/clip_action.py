from gymport.adapters.gym.standin.wrappers import ClipAction

__all__ = ["ClipAction"]
