import logging

from gymport.adapters.gym.standin.results import detect_training_manifests, load_results
from gymport.adapters.gym.standin.video import capped_cubic_video_schedule

__all__ = ["capped_cubic_video_schedule", "detect_training_manifests", "load_results", "logger"]

logger = logging.getLogger(__name__)
