"""Training runs: starting one, resuming it, and loading what it learned. PyTorch loads on use."""

from ..run_folder.files import is_run_folder, load_trained_policy, run_env
from .runs import TrainingResult, resume, train

__all__ = ["TrainingResult", "is_run_folder", "load_trained_policy", "resume", "run_env", "train"]
