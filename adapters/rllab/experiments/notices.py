"""Remarks about a launcher that do not stop it."""

import functools
import sys
from collections.abc import Iterable


@functools.cache
def notice(text: str) -> None:
    """Print a remark, once in each process."""
    print(f"gymport: {text}", file=sys.stderr)


def without_effect(owner: object, arguments: Iterable[str]) -> None:
    """Point out arguments that rllab accepted and never used."""
    for name in arguments:
        notice(f"{name} has no effect on {type(owner).__name__}, as in stock rllab.")
