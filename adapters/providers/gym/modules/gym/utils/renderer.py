from gymport.adapters.gym.standin.frames import Renderer

__all__ = ["Renderer"]
