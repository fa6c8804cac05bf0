from gymnasium.wrappers import RecordVideo

from gymport.adapters.providers.gymnasium0.wrappers import capped_cubic_video_schedule

__all__ = ["RecordVideo", "capped_cubic_video_schedule"]
