"""Functions that were pickled with converted lines may name these."""

from typing import Any

from ....hook.rewriting.repairs import library_of
from ...numpy.indexing import indexable, truncated

__all__ = ["indexable", "size"]


def size(function: Any, value: Any) -> Any:
    """An argument that is a size, if the function is NumPy's."""
    return truncated(value) if library_of(function) == "numpy" else value
