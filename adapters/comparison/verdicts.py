"""What a comparison finds."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

AGREE, DIFFER, CANNOT_TELL = "agree", "differ", "cannot tell"


@dataclass(frozen=True)
class Verdict:
    """How one run or group stands to the reference.

    `outcome` is "agree", "differ" or "cannot tell", and `reason` says why in a sentence.
    `column` is the one that shows a difference. `difference` holds the first cell that differs
    between two runs. For groups, `intervals` holds the means that were compared, each with the
    interval of their difference.
    """

    reference: str
    other: str
    outcome: str
    reason: str
    column: str | None = None
    difference: dict[str, Any] | None = None
    intervals: list[dict[str, Any]] = field(default_factory=list)


def overall(verdicts: Iterable[Verdict]) -> str:
    outcomes = {verdict.outcome for verdict in verdicts}
    if DIFFER in outcomes:
        return DIFFER
    return AGREE if outcomes == {AGREE} else CANNOT_TELL
