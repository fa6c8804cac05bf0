"""The exact equilibrium of a small Platoon-v3, and how far any policy falls short of it."""

from .equilibrium import Solution, solve
from .exploitability import Exploitability, exploitability
from .instance import MAX_STATES
from .policy import TablePolicy
from .storage import load_equilibrium_policy, load_solution, save_solution, settings_for

__all__ = [
    "MAX_STATES",
    "Exploitability",
    "Solution",
    "TablePolicy",
    "exploitability",
    "load_equilibrium_policy",
    "load_solution",
    "save_solution",
    "settings_for",
    "solve",
]
