class GymRemoteError(Exception):
    """A game that is played here never raises it."""


class TimestepTimeoutError(GymRemoteError):
    pass


class WallClockTimeoutError(GymRemoteError):
    pass
