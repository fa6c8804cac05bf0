"""gym's exceptions. Those that Gymnasium kept are Gymnasium's."""

from gymnasium.error import (
    AlreadyPendingCallError,
    ClosedEnvironmentError,
    CustomSpaceError,
    DependencyNotInstalled,
    DeprecatedEnv,
    Error,
    InvalidAction,
    NameNotFound,
    NamespaceNotFound,
    NoAsyncCallError,
    RegistrationError,
    ResetNeeded,
    UnregisteredEnv,
    UnsupportedMode,
    VersionNotFound,
)

from gymport.common.errors import UsageError

__all__ = [
    "AlreadyPendingCallError",
    "ClosedEnvironmentError",
    "CustomSpaceError",
    "DependencyNotInstalled",
    "DeprecatedEnv",
    "DoubleWrapperError",
    "Error",
    "InvalidAction",
    "InvalidFrame",
    "NameNotFound",
    "NamespaceNotFound",
    "NoAsyncCallError",
    "RegistrationError",
    "ResetNeeded",
    "ResetNotAllowed",
    "RetriesExceededError",
    "Unregistered",
    "UnregisteredEnv",
    "UnseedableEnv",
    "UnsupportedMode",
    "VersionNotFound",
    "VideoRecorderError",
    "WrapAfterConfigureError",
]

Unregistered = UnregisteredEnv


class DoubleWrapperError(Error):
    pass


class InvalidFrame(Error):
    pass


class ResetNotAllowed(Error):
    pass


class RetriesExceededError(Error):
    pass


class UnseedableEnv(Error):
    pass


class VideoRecorderError(Error):
    pass


class WrapAfterConfigureError(Error):
    pass


class SeveralAgents(UsageError):
    """An env for several agents was given where one for a single agent is needed."""

    @classmethod
    def of(cls, env: object, sign: str) -> "SeveralAgents":
        return cls(
            f"{env} has several agents: {sign}. "
            "Convert it with gymport.adapters.to_pettingzoo(env)."
        )
