from gymport.adapters.gym.standin.observations import FrameStack, LazyFrames

__all__ = ["FrameStack", "LazyFrames"]
