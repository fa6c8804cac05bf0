"""Which release of gym the stand-in answers for."""

from ..legacy.settings import gym_api

_VERSIONS = {
    "0.21": "0.21.0",
    "0.22": "0.22.0",
    "0.23": "0.23.1",
    "0.24": "0.24.1",
    "0.25": "0.25.2",
    "0.26": "0.26.2",
}


def since(api: str) -> bool:
    """Whether the stand-in speaks this API, such as "0.24", or a later one."""
    return gym_api() >= api


def version() -> str:
    """The full number of the release."""
    return _VERSIONS[gym_api()]
