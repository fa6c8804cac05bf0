"""Trained best responses in the platoon game: a bound on exploitability, and PSRO."""

from .exploit import ExploitReport, exploit
from .psro import PsroResult, psro, resume_psro

__all__ = ["ExploitReport", "PsroResult", "exploit", "psro", "resume_psro"]
