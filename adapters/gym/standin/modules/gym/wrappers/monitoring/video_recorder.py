from gymport.adapters.gym.standin.monitor import VideoRecorder

__all__ = ["VideoRecorder"]
