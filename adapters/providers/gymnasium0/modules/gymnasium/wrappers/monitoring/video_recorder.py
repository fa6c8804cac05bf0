from gymport.adapters.gym.standin.video import VideoRecorder

__all__ = ["VideoRecorder"]
