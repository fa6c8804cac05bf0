"""Registers the core ids with any supported Gymnasium, and remembers what each one is."""

from typing import Any, NamedTuple

import gymnasium

__all__ = ["LISTINGS", "Listing", "core_ids"]

HAS_NATIVE_VECTORS = int(gymnasium.__version__.partition(".")[0]) >= 1


class Listing(NamedTuple):
    """What `gymport list` shows of an id."""

    summary: str
    vectorized: bool
    alias_of: str | None


LISTINGS: dict[str, Listing] = {}


def register(
    id: str,
    summary: str,
    entry_point: str,
    vector_entry_point: str | None = None,
    alias_of: str | None = None,
    **spec: Any,
) -> None:
    LISTINGS[id] = Listing(summary, vector_entry_point is not None, alias_of)
    if HAS_NATIVE_VECTORS:
        spec["vector_entry_point"] = vector_entry_point
    gymnasium.register(id, entry_point, **spec)


def core_ids() -> list[str]:
    """One id for each core env, without the descriptive second names."""
    return [id for id, listing in LISTINGS.items() if listing.alias_of is None]
