from gymport.adapters.gym.standin.video import ImageEncoder, VideoRecorder

__all__ = ["ImageEncoder", "VideoRecorder"]
