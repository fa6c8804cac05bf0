"""A change between two releases of a library, and the code that undoes it."""

import fnmatch
from collections.abc import Callable, Collection
from dataclasses import dataclass

from . import stack
from .patches import Patches
from .registry import all_changes


@dataclass(frozen=True, eq=False)
class Change:
    #: As the stack names it.
    library: str
    #: The first release with the new behaviour.
    release: str
    #: What changed, in one sentence, for the docs, the run's record and `gymport verify`.
    summary: str
    #: Called once in each process whose stack is older. Without it, our code asks `applies`.
    undo: Callable[[Patches], None] | None = None
    #: The first release with the old behaviour, if earlier ones had yet another.
    since: str | None = None
    #: Whether releases on both sides of the boundary were run.
    measured: bool = True
    #: False for a difference that gymport knows and cannot undo.
    has_remedy: bool = True
    #: Glob patterns of the names and env ids by which a program meets it. Empty means any use.
    met_by: tuple[str, ...] = ()

    def lies_after(self, old: stack.Stack) -> bool:
        """Whether this stack had the behaviour from before the change."""
        too_early = self.since is not None and old.before(self.library, self.since)
        return old.before(self.library, self.release) and not too_early

    @property
    def applies(self) -> bool:
        """Whether the running program gets the behaviour from before the change."""
        verdicts = stack.current().verdicts
        if self not in verdicts:
            verdicts[self] = self.lies_after(stack.current())
        return verdicts[self]

    def is_met_by(self, words: Collection[str]) -> bool:
        return not self.met_by or any(fnmatch.filter(words, pattern) for pattern in self.met_by)


def changes_met(old: stack.Stack, words: Collection[str]) -> list[Change]:
    """The changes since this stack that a program can meet, given its `Program.words`."""
    return [
        change
        for change in all_changes()
        if change.lies_after(old) and old.parts[change.library].is_used and change.is_met_by(words)
    ]
