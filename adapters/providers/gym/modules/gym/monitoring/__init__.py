from gymport.adapters.gym.standin.results import (
    StatsRecorder,
    detect_training_manifests,
    load_env_info_from_manifests,
    load_results,
)
from gymport.adapters.gym.standin.video import VideoRecorder

__all__ = [
    "StatsRecorder",
    "VideoRecorder",
    "detect_training_manifests",
    "load_env_info_from_manifests",
    "load_results",
]
