"""What `gymport verify` found, for people and for scripts."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from .parting import Difference, Tracker
from .recording import Recording

AGREE, DIFFER, ROUNDED_APART, CANNOT_TELL = "agree", "differ", "rounding", "cannot tell"


@dataclass
class Verdict:
    outcome: str
    reason: str
    original: Recording | None = None
    #: How many steps agreed, and the largest difference in them.
    steps: int = 0
    largest: float = 0
    difference: Difference | None = None
    #: What the original was compared with.
    other: str = "gymport"
    #: The known changes between releases that could explain the difference.
    changes: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of(
        cls,
        outcome: str,
        reason: str,
        tracker: Tracker,
        difference: Difference | None = None,
        other: str = "gymport",
    ) -> "Verdict":
        found = cls(outcome, reason, tracker.reference, tracker.steps, tracker.largest, difference)
        found.other = other
        if (last := tracker.parting) and difference and last != difference:
            found.notes.append(
                f"The runs part at step {last.step:,}, in the {last.quantity}: {last.original} "
                f"against {last.gymport}."
            )
        for name, (old, new) in tracker.other_types.items():
            if name.startswith("observation"):
                found.notes.append(f"The {name} was {old}, and is {new}.")
        return found

    def lines(self) -> Iterator[str]:
        yield f"{self.outcome.capitalize()}. {self.reason}"
        if found := self.difference:
            when = f"step {found.step:,}"
            if found.call == "reset":
                when = f"the reset after {when}" if found.step else "the first reset"
            process = f" in {found.process}" * (found.process != "process")
            yield f"The {found.quantity} differs at {when}{process}, on the {found.side}'s side:"
            width = max(len(self.other), len("original")) + 1
            yield f"  {'original:':{width}} {found.original}"
            yield f"  {self.other + ':':{width}} {found.gymport}"
            if found.line:
                yield f"  {'line:':{width}} {found.line}"
        if self.changes:
            yield "Known changes that could explain it:"
            yield from (f"  {change}" for change in self.changes)
        if self.original and self.outcome == AGREE:
            yield _learning(self.original)
        yield from self.notes

    def to_dict(self) -> dict[str, Any]:
        original, found = self.original or Recording(), self.difference
        shown = "process", "step", "call", "quantity", "side", "original", "gymport", "line"
        return {
            "outcome": self.outcome,
            "reason": self.reason,
            "steps": self.steps,
            "largest_difference": self.largest,
            "difference": found and {x: getattr(found, x) for x in (*shown, "size", "streams")},
            "changes": self.changes,
            "weights_seen": original.weights is not None,
            "weights_changed_by": original.weights_changed_by,
            "program_ended": original.has_ended,
            "releases": original.setting.get("releases", {}),
            "notes": self.notes,
        }


def _learning(recording: Recording) -> str:
    ended = " The program ran to its end." * recording.has_ended
    if recording.weights_changed_by is not None:
        return f"The weights had changed by step {recording.weights_changed_by:,}.{ended}"
    if recording.weights is None:
        return f"No weights of PyTorch, TensorFlow or Theano were seen.{ended}"
    return (
        f"No change of the weights was seen, so learning is unchecked.{ended or ' Raise --steps.'}"
    )
