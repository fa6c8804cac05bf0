import logging

from gymport.adapters.gym.standin.monitor import Monitor
from gymport.adapters.gym.standin.monitor import Monitor as _Monitor
from gymport.adapters.gym.standin.results import (
    FILE_PREFIX,
    clear_monitor_files,
    collapse_env_infos,
    detect_monitor_files,
    detect_training_manifests,
    load_env_info_from_manifests,
    load_results,
    merge_stats_files,
)
from gymport.adapters.gym.standin.video import capped_cubic_video_schedule, disable_videos

__all__ = [
    "FILE_PREFIX",
    "Monitor",
    "_Monitor",
    "capped_cubic_video_schedule",
    "clear_monitor_files",
    "collapse_env_infos",
    "detect_monitor_files",
    "detect_training_manifests",
    "disable_videos",
    "load_env_info_from_manifests",
    "load_results",
    "logger",
    "merge_stats_files",
]

logger = logging.getLogger(__name__)
