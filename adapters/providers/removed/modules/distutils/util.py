__all__ = ["strtobool"]

_NO, _YES = ("n", "no", "f", "false", "off", "0"), ("y", "yes", "t", "true", "on", "1")


def strtobool(val: str) -> int:
    if val.lower() not in (*_NO, *_YES):
        raise ValueError(f"{val!r} is neither true nor false")
    return int(val.lower() in _YES)
