from gymnasium.wrappers import RenderCollection

__all__ = ["RenderCollection"]
