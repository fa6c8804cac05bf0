"""Trained best responses in a game of two sides: a bound on exploitability, and PSRO."""

from .exploit import ExploitReport, exploit
from .psro import PsroResult, psro, resume_psro

__all__ = ["ExploitReport", "PsroResult", "exploit", "psro", "resume_psro"]
