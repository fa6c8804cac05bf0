"""`Target`: a name that a user gives for an env or a policy, and what it turns out to be."""

import functools
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from .rllab.experiments.snapshots.records import Description

_Answer = TypeVar("_Answer")


class Target(str):
    """It works each fact out once, so pass it on in place of the text, which it also is.

    An existing path is always taken as a path.
    """

    #: The stored file that gave this name, or None if the user did.
    named_by: Path | None = None
    #: Whether that file spelt the whole path out, and did not leave it to be found.
    is_spelt_out = False

    @classmethod
    def of(cls, name: str | os.PathLike[str]) -> "Target":
        return name if isinstance(name, cls) else cls(os.fspath(name))

    @classmethod
    def stored(cls, name: str, named_by: Path, is_spelt_out: bool = False) -> "Target":
        """A name from a file, which may have come from anyone."""
        target = cls(name)
        target.named_by, target.is_spelt_out = named_by, is_spelt_out
        return target

    @functools.cached_property
    def path(self) -> Path | None:
        """The file or folder of this name, with `~` expanded, if there is one."""
        return next((Path(x) for x in (self, os.path.expanduser(self)) if os.path.exists(x)), None)

    @functools.cached_property
    def is_code(self) -> bool:
        """Whether it is `file.py:Name` or `module:Name`. Gymnasium's `module:Id-v0` is an id."""
        if self.path:
            return self.path.suffix == ".py" and self.path.is_file()
        return self.endswith(".py") or (bool(self.source) and self.member.isidentifier())

    @property
    def source(self) -> str:
        """The file or module before the colon."""
        return self.rpartition(":")[0]

    @property
    def member(self) -> str:
        return self.rpartition(":")[2]

    @functools.cached_property
    def snapshot_file(self) -> Path | None:
        """The rllab snapshot that it is, or the latest one in it."""
        if self.path is None or self.is_code:
            return None
        from .rllab.experiments.snapshots.finding import find_snapshot

        return find_snapshot(self.path)

    @functools.cached_property
    def snapshot(self) -> "Description":
        """What `snapshot_file` holds. That may be gigabytes, which `del` frees."""
        from .rllab.experiments.snapshots.records import Description

        return Description(self.snapshot_file or self)

    def ask(self, question: Callable[["Target"], _Answer]) -> _Answer:
        """For a fact that only a higher layer can work out."""
        answers = vars(self).setdefault("_answers", {})
        if question not in answers:
            answers[question] = question(self)
        return answers[question]

    def __deepcopy__(self, memo: Any) -> "Target":
        return self

    def __reduce__(self) -> Any:
        return Target, (str(self),), {"named_by": self.named_by, "is_spelt_out": self.is_spelt_out}
