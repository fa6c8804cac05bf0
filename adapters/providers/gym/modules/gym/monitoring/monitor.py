import logging

from gymport.adapters.gym.standin.results import (
    FILE_PREFIX,
    collapse_env_infos,
    detect_training_manifests,
    load_env_info_from_manifests,
    load_results,
    merge_stats_files,
)
from gymport.adapters.gym.standin.video import capped_cubic_video_schedule, disable_videos

__all__ = [
    "FILE_PREFIX",
    "capped_cubic_video_schedule",
    "collapse_env_infos",
    "detect_training_manifests",
    "disable_videos",
    "load_env_info_from_manifests",
    "load_results",
    "logger",
    "merge_stats_files",
]

logger = logging.getLogger(__name__)
