"""Supplies the `info` keys that a pipeline reads, and that the game in its place does not have."""

import functools
from collections.abc import Mapping
from typing import Any

import numpy as np

from gymport.common.errors import UsageError

# An `ExtraInfo` is pickled with its console, and code cannot be.
_compiled = functools.lru_cache(maxsize=256)(compile)


class ExtraInfo:
    """Each is a constant, a function of the variables, or the text of an expression in them."""

    def __init__(self, keys: Mapping[str, Any] | None) -> None:
        self.keys = dict(keys or {})
        for key, value in self.keys.items():
            try:
                isinstance(value, str) and _compiled(value, key, "eval")
            except SyntaxError:
                raise UsageError(f"The info {key}={value} is no Python expression.") from None

    def values(self, variables: dict[str, Any]) -> dict[str, Any]:
        return {key: self._value(key, variables) for key in self.keys}

    def _value(self, key: str, variables: dict[str, Any]) -> Any:
        given = self.keys[key]
        if not isinstance(given, str):
            return given(variables) if callable(given) else given
        try:
            return eval(_compiled(given, key, "eval"), {"np": np, **variables})
        except Exception as error:
            raise UsageError(
                f"The info {key}={given} fails with {error!r}. It can use: {', '.join(variables)}."
            ) from error
