"""Checks on an env's arguments. Each returns the value, or raises an error that names it."""

import math
from collections.abc import Collection, Mapping
from numbers import Integral, Real
from typing import Any

from .errors import UsageError, unknown_name


def merge_settings(defaults: Mapping[str, Any], *given: Mapping[str, Any] | None) -> dict[str, Any]:
    """The defaults, overridden by each mapping in turn."""
    merged = dict(defaults)
    for settings in given:
        if settings is not None and not isinstance(settings, Mapping):
            raise UsageError(f"Settings must be a dict, not {settings!r}.")
        for name, value in (settings or {}).items():
            if name not in defaults:
                raise unknown_name("setting", name, defaults)
            merged[name] = value
    return merged


def whole_number(name: str, value: Any, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise UsageError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}.")
    return int(value)


def real_number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    is_number = isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)
    if not is_number or not low <= value <= high:
        raise UsageError(f"{name} must be a number from {low:g} to {high:g}, not {value!r}.")
    return float(value)


def one_of(name: str, value: Any, choices: Collection[Any]) -> Any:
    if value not in list(choices):
        raise UsageError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")
    return value
