from gymnasium.wrappers import ClipAction

__all__ = ["ClipAction"]
