"""gym's exceptions. Those that Gymnasium kept are Gymnasium's."""

from gymnasium.error import (
    DependencyNotInstalled,
    DeprecatedEnv,
    Error,
    InvalidAction,
    ResetNeeded,
    UnregisteredEnv,
    UnsupportedMode,
)

__all__ = [
    "DependencyNotInstalled",
    "DeprecatedEnv",
    "DoubleWrapperError",
    "Error",
    "InvalidAction",
    "InvalidFrame",
    "ResetNeeded",
    "ResetNotAllowed",
    "Unregistered",
    "UnregisteredEnv",
    "UnseedableEnv",
    "UnsupportedMode",
]

Unregistered = UnregisteredEnv


class DoubleWrapperError(Error):
    pass


class InvalidFrame(Error):
    pass


class ResetNotAllowed(Error):
    pass


class UnseedableEnv(Error):
    pass
