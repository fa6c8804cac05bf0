"""The bar that shows how far a slow batch has come."""

from tqdm import tqdm

from ... import logger


class _Bar(tqdm):
    monitor_interval = 0  # No helper thread, since workers may be forked later.


class ProgBarCounter:
    """Appears on a terminal only, and only after a second."""

    def __init__(self, total_count: float) -> None:
        hidden = True if logger.get_log_tabular_only() else None
        self._bar = _Bar(
            total=total_count, desc="sampling", unit="step", leave=False, delay=1, disable=hidden
        )

    def inc(self, increment: float) -> None:
        self._bar.update(min(increment, self._bar.total - self._bar.n))

    def stop(self) -> None:
        self._bar.close()
