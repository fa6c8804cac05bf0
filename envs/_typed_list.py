"""Builds Numba's typed list in cached code. Its own methods compile anew in every process."""

from typing import Any

from numba import njit
from numba.typed import List


@njit(cache=True)
def start(first: Any) -> Any:
    items = List()
    items.append(first)
    return items


@njit(cache=True)
def append(items: Any, item: Any) -> None:
    items.append(item)
