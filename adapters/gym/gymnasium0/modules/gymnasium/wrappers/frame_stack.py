from gymport.adapters.gym.gymnasium0.wrappers import FrameStack, LazyFrames

__all__ = ["FrameStack", "LazyFrames"]
