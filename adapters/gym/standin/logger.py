"""gym's logger, whose levels and `info` Gymnasium has dropped."""

import sys
import warnings
from typing import Any

DEBUG, INFO, WARN, ERROR, DISABLED = range(10, 60, 10)
MIN_LEVEL = WARN


def set_level(level: int) -> None:
    globals()["MIN_LEVEL"] = level


setLevel = set_level


def undo_logger_setup() -> None:
    """gym once took over Python's root logger. The stand-in never does."""


def debug(msg: str, *args: Any) -> None:
    _write(DEBUG, "DEBUG", msg, args)


def info(msg: str, *args: Any) -> None:
    _write(INFO, "INFO", msg, args)


def error(msg: str, *args: Any) -> None:
    _write(ERROR, "ERROR", msg, args)


def warn(msg: str, *args: Any, category: Any = None, stacklevel: int = 1) -> None:
    if WARN >= MIN_LEVEL:
        warnings.warn(f"WARN: {msg % args if args else msg}", category, stacklevel + 1)


def deprecation(msg: str, *args: Any) -> None:
    warn(msg, *args, stacklevel=2, category=DeprecationWarning)


def _write(level: int, label: str, msg: str, args: tuple[Any, ...]) -> None:
    if level >= MIN_LEVEL:
        print(f"{label}: {msg % args if args else msg}", file=sys.stderr)
