from gymport.adapters.gym.standin.frames import RenderCollection

__all__ = ["RenderCollection"]
