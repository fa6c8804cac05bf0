from gymport.adapters.providers.gymnasium0.wrappers import FrameStack, LazyFrames

__all__ = ["FrameStack", "LazyFrames"]
