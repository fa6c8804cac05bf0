"""The bar that shows how far a slow batch has come."""

import sys
from typing import Any

from ...api import logger


class ProgBarCounter:
    """Appears on a terminal only, and only after a second."""

    def __init__(self, total_count: float) -> None:
        self._bar: Any = None
        if sys.stderr.isatty() and not logger.get_log_tabular_only():
            from tqdm import tqdm

            self._bar = tqdm(total=total_count, desc="sampling", unit="step", leave=False, delay=1)

    def inc(self, increment: float) -> None:
        if self._bar is not None:
            self._bar.update(min(increment, self._bar.total - self._bar.n))

    def stop(self) -> None:
        if self._bar is not None:
            self._bar.close()
