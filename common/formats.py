"""The versions of the files that gymport stores."""

from typing import Any

from .errors import UsageError


class NewerFormat(UsageError):
    """A file that a later release wrote. It is not damaged, so it must not be treated as such."""


def check_format(what: object, version: Any, newest: int) -> None:
    """Refuse a file whose format this release does not read. `what` names it to the user."""
    if not isinstance(version, int | float):
        raise UsageError(f"{what} is damaged: its format version is {version!r}.")
    if version > newest:
        raise NewerFormat(
            f"{what} has format version {version:g}, and this gymport reads up to {newest}. "
            "Upgrade gymport."
        )
