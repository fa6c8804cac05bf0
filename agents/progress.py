"""The progress bar of a long computation."""

from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress_bar(
    wanted: bool, unit: str, items: Iterable[Any] | None = None, total: int | None = None
) -> Any:
    """Shown on a terminal only, and wiped when it is done."""
    return tqdm(items, unit=unit, disable=None if wanted else True, leave=False, total=total)
