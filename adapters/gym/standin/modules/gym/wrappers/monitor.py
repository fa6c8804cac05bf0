from gymport.adapters.gym.standin.monitor import Monitor, capped_cubic_video_schedule

__all__ = ["Monitor", "capped_cubic_video_schedule"]
