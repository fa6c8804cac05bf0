"""The release that the stand-in answers for. Old code branches on it."""

from ...legacy.settings import gym_api


def __getattr__(name: str) -> str:
    if name != "VERSION":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return "0.26.2" if gym_api() == "0.26" else "0.21.0"
