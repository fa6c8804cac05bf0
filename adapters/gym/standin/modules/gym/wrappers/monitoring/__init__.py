import logging

from gymport.adapters.gym.standin.monitor import Monitor
from gymport.adapters.gym.standin.monitor import Monitor as _Monitor
from gymport.adapters.gym.standin.results import (
    clear_monitor_files,
    detect_monitor_files,
    detect_training_manifests,
    load_results,
)
from gymport.adapters.gym.standin.video import capped_cubic_video_schedule

__all__ = [
    "Monitor",
    "_Monitor",
    "capped_cubic_video_schedule",
    "clear_monitor_files",
    "detect_monitor_files",
    "detect_training_manifests",
    "load_results",
    "logger",
]

logger = logging.getLogger(__name__)
