"""What the checks found, as data and as a table."""

import dataclasses
import textwrap
from typing import Any

PASSED, FAILED, SKIPPED = "passed", "failed", "skipped"
ENV, GYMPORT = "env", "gymport"

_WIDTH = 100


@dataclasses.dataclass(frozen=True)
class Fault:
    """The first thing that went wrong. Episodes count from 1, and step 0 is the reset.

    `blame` is "env", or "gymport" where an adapter fails on a sound env.
    """

    episode: int
    step: int
    field: str
    expected: str
    actual: str
    fix: str
    blame: str = ENV


@dataclasses.dataclass(frozen=True)
class Result:
    """One row. The `remark` says why it was skipped, or what to know although it passed.

    A row that fails only because another does is skipped, and `follows_from` names that other.
    """

    check: str
    claim: str
    status: str
    remark: str = ""
    fault: Fault | None = None
    follows_from: str | None = None


@dataclasses.dataclass(frozen=True)
class Report:
    """All rows for one env. `report["seeding"]` is one of them, and `str(report)` the table."""

    target: str
    api: str | None  # None if the env could not be made.
    role: str | None
    seed: int
    max_steps: int
    episode_lengths: list[int]
    episodes_cut: int
    versions: dict[str, str]
    results: list[Result]

    @property
    def faults(self) -> dict[str, Fault]:
        """By the name of the check."""
        return {result.check: result.fault for result in self.results if result.fault}

    @property
    def passed(self) -> bool:
        return not self.faults

    def __getitem__(self, check: str) -> Result:
        return {result.check: result for result in self.results}[check]

    def as_dict(self) -> dict[str, Any]:
        return {"passed": self.passed, **dataclasses.asdict(self)}

    def __str__(self) -> str:
        rows = [line for result in self.results for line in _row(result)]
        faults = [_paragraph(check, fault) for check, fault in self.faults.items()]
        return "\n\n".join([self._heading(), "\n".join(rows), *faults])

    def _heading(self) -> str:
        seat = "" if self.role is None else f", in the seat {self.role!r}"
        lines = [f"{self.target}: {f'{self.api} API' if self.api else 'cannot be made'}{seat}"]
        if count := len(self.episode_lengths):
            cut = f"; {self.episodes_cut} did not end and got cut" if self.episodes_cut else ""
            lines.append(
                f"Seed {self.seed}: {sum(self.episode_lengths):,} steps in {count} "
                f"episode{'s' * (count > 1)} of at most {self.max_steps:,}{cut}"
            )
        return "\n".join(lines)


def _row(result: Result) -> list[str]:
    status = result.status.upper() if result.fault else result.status
    start = f"{result.check:13}{status:9}"
    margin = " " * len(start)
    remark = textwrap.wrap(result.remark, _WIDTH, initial_indent=margin, subsequent_indent=margin)
    return [start + result.claim, *remark]


def _paragraph(check: str, fault: Fault) -> str:
    when = f"step {fault.step}" if fault.step else "step 0 (the reset)"
    parts = {"expected": fault.expected, "actual": fault.actual, "fix": fault.fix}
    lines = [
        textwrap.fill(
            text,
            _WIDTH,
            initial_indent=f"  {label:10}",
            subsequent_indent=" " * 12,
            break_long_words=False,
            break_on_hyphens=False,
        )
        for label, text in parts.items()
    ]
    whose = "" if fault.blame == ENV else " (a fault of gymport's)"
    return "\n".join([f"{check}: episode {fault.episode}, {when}, {fault.field}{whose}", *lines])


class ConformanceError(AssertionError):
    """From `check_conformance`. The message holds the table, and `report` the details."""

    report: Report


class Failure(Exception):
    """Ends a check that has found a fault. `error` is the exception that the fault consists in."""

    def __init__(self, fault: Fault, error: BaseException | None = None) -> None:
        self.fault, self.error = fault, error


class Skip(Exception):
    """Ends a check that does not apply, with the reason."""
