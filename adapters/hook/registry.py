"""The providers that the hook asks. They build on it, so `gymport.adapters` hands them in."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .changes import Change
    from .provider import Provider

#: Each gives some providers. They are called at first use, to keep `import gymport.adapters` light.
SOURCES: list[Callable[[], Sequence["Provider"]]] = []


def all_providers() -> list["Provider"]:
    return [provider for source in SOURCES for provider in source()]


def all_changes() -> list["Change"]:
    return [change for provider in all_providers() for change in provider.changes]


def providers_of(name: str) -> list["Provider"]:
    """Those that answer for the root of this module, whether or not they serve it now."""
    root = name.partition(".")[0]
    return [provider for provider in all_providers() if root in provider.roots]
