"""What converted lines call."""

from importlib import import_module

from .arrays import indexable, size
from .attributes import attribute, listed, old_class
from .functions import lost, old
from .importing import is_sibling
from .operators import Dividends, divide, divide_in_place, ge, gt, le, lt
from .printing import end_line, print_item

__all__ = [
    "Dividends",
    "attribute",
    "divide",
    "divide_in_place",
    "end_line",
    "ge",
    "gt",
    "import_module",
    "indexable",
    "is_sibling",
    "le",
    "listed",
    "lost",
    "lt",
    "old",
    "old_class",
    "print_item",
    "size",
]
