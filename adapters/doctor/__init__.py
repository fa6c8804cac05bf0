"""What a project needs in order to run, found by reading it."""

from .diagnosis import diagnose
from .report import Launcher, Need, Report

__all__ = ["Launcher", "Need", "Report", "diagnose"]
