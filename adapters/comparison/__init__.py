"""Whether learning curves agree: two runs row by row, and groups of seeds as distributions."""

from .comparison import Comparison, compare
from .verdicts import Verdict

__all__ = ["Comparison", "Verdict", "compare"]
