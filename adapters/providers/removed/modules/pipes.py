from shlex import quote

__all__ = ["quote"]
