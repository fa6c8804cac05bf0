from gymport.adapters.gym.standin.monitor import RecordVideo
from gymport.adapters.gym.standin.video import capped_cubic_video_schedule

__all__ = ["RecordVideo", "capped_cubic_video_schedule"]
