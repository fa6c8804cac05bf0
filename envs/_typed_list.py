"""Builds Numba's typed list in kernels, since its own methods compile anew in every process."""

from typing import Any

from numba.typed import List


def start(first: Any) -> Any:
    items = List()
    items.append(first)
    return items


def append(items: Any, item: Any) -> None:
    items.append(item)
