"""What converted lines call."""

from importlib import import_module

from .arrays import indexable, size
from .attributes import attribute, listed, members, old_class, view_of
from .dicts import literal, method, ordered, shrinking
from .functions import called, iterating, lost, old, type_of
from .importing import is_sibling
from .operators import Dividends, divide, divide_in_place, ge, gt, le, lt, old_divide
from .printing import end_line, print_item
from .sets import OldSet

__all__ = [
    "Dividends",
    "OldSet",
    "attribute",
    "called",
    "divide",
    "divide_in_place",
    "end_line",
    "ge",
    "gt",
    "import_module",
    "indexable",
    "is_sibling",
    "iterating",
    "le",
    "listed",
    "literal",
    "lost",
    "lt",
    "members",
    "method",
    "old",
    "old_class",
    "old_divide",
    "ordered",
    "print_item",
    "shrinking",
    "size",
    "type_of",
    "view_of",
]
