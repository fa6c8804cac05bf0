"""The release that the stand-in answers for. Old code branches on it."""

from ..release import version


def __getattr__(name: str) -> str:
    if name != "VERSION":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return version()
