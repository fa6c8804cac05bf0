"""Evidence that an env is sound, and gives the same results through every adapter."""

from .report import ConformanceError, Fault, Report, Result
from .suite import CHECKS, check_conformance, run_checks

__all__ = [
    "CHECKS",
    "ConformanceError",
    "Fault",
    "Report",
    "Result",
    "check_conformance",
    "run_checks",
]
