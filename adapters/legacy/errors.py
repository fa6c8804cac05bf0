"""gymport's errors, for code that must start quickly. Their own module loads Gymnasium."""


def usage_error(message: str) -> Exception:
    from gymport.envs.errors import UsageError

    return UsageError(message)
