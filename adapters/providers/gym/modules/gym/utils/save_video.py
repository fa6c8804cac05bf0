from gymport.adapters.gym.standin.video import capped_cubic_video_schedule, save_video

__all__ = ["capped_cubic_video_schedule", "save_video"]
