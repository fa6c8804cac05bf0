"""The errors that gymport raises for something that a user can mend."""

from gymport.common.errors import MissingDependency, UsageError, WriteFailed

__all__ = ["MissingDependency", "UsageError", "WriteFailed"]
