from functools import cached_property

__all__ = ["cached_property"]
