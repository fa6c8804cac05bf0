"""Follows a run beside a recording, and finds the step at which the two part."""

import collections
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .recording import QUANTITIES, Event, Recording

TOLERANCE = 1e-3
#: The relative error of one float32.
ROUNDING = 1e-7
#: A difference has leapt if it is this many times the largest before it, rounding included.
LEAP = 100
# An entry that stays this far below its array's largest is zero but for rounding.
_NEGLIGIBLE = 1e-4
_SHOWN = 6


@dataclass(frozen=True)
class Difference:
    process: str
    #: The number of the step in its process, from 1. A reset counts with the step before it.
    step: int
    #: "step" or "reset", and which of its quantities differs. That is "call" for another call.
    call: str
    quantity: str
    #: As a share of the largest size that the entry has in the recording. A mismatch is 1.
    size: float
    is_discrete: bool
    original: str
    gymport: str
    line: str | None
    #: The largest difference before it, and whether any action had differed at all.
    earlier: float
    actions_were_equal: bool
    #: The global generators that are in use and stood elsewhere, each with the step since when.
    streams: dict[str, int]

    @property
    def side(self) -> str:
        return "agent" if self.quantity.startswith(("action", "call")) else "env"

    @property
    def leap(self) -> float:
        return self.size / max(self.earlier, ROUNDING)


@dataclass
class _Progress:
    events: int = 0
    steps: int = 0
    is_over: bool = False
    streams_apart: dict[str, int] = field(default_factory=dict)


class Tracker:
    def __init__(self, reference: Recording, tolerance: float = TOLERANCE) -> None:
        self.reference, self._tolerance = reference, tolerance
        self.largest = 0.0
        self.steps = 0
        #: The first difference beyond the tolerance, and the earlier leap that led to it, if any.
        self.parting: Difference | None = None
        self.onset: Difference | None = None
        #: Where in the recording the parting is.
        self.order = 0
        #: Each quantity whose numbers have another type, and those that are no numbers.
        self.other_types: dict[str, tuple[str, str]] = {}
        self.unreadable: set[str] = set()
        self._progress: dict[str, _Progress] = collections.defaultdict(_Progress)
        self._leaps: dict[int, Difference] = {}
        self._actions_are_equal = True
        self._scales: dict[tuple[str, int], np.ndarray] = {}
        self._moving: set[str] = set()
        for events in reference.processes.values():
            self._measure(events)

    def _measure(self, events: list[Event]) -> None:
        rows = collections.defaultdict(list)
        first: dict[str, int] = {}
        for event in events:
            streams = event["streams"].items()
            self._moving.update(name for name, at in streams if first.setdefault(name, at) != at)
            for name, leaf in _leaves(event):
                if leaf.get("values"):
                    rows[name, len(leaf["values"])].append(leaf["values"])
                elif "unreadable" in leaf:
                    self.unreadable.add(name)
        for key, values in rows.items():
            sizes = np.abs(np.nan_to_num(np.array(values, float), posinf=0, neginf=0)).max(axis=0)
            sizes = np.maximum(sizes, _NEGLIGIBLE * sizes.max() or np.finfo(float).tiny)
            self._scales[key] = np.maximum(sizes, self._scales.get(key, 0))

    @property
    def is_over(self) -> bool:
        """Whether each process has been followed as far as it matters."""
        return all(
            self._progress[name].is_over or self._next(name) is None
            for name in self.reference.processes
        )

    def _next(self, process: str) -> Event | None:
        events, done = self.reference.processes.get(process, []), self._progress[process].events
        is_wanted = done < len(events) and not (self.parting and events[done]["order"] > self.order)
        return events[done] if is_wanted else None

    def follow(self, process: str, event: Event) -> None:
        progress, old = self._progress[process], self._next(process)
        if progress.is_over:
            return
        if old is None:
            if self.reference.has_ended and self.parting is None:
                last = self.reference.processes.get(process, [event])[-1]
                self._mismatch(process, last | {"kind": "end"}, "a " + event["kind"])
            return
        progress.events += 1
        progress.steps += old["kind"] == "step"
        for name in self._moving & old["streams"].keys() & event["streams"].keys():
            if old["streams"][name] == event["streams"][name]:
                progress.streams_apart.pop(name, None)
            else:
                progress.streams_apart.setdefault(name, progress.steps)
        if old["kind"] != event["kind"]:
            self._mismatch(process, old, "a " + event["kind"])
        elif any(old.get(name) != event.get(name) for name in QUANTITIES):
            self._compare(process, old, event)
        self.steps += old["kind"] == "step" and not progress.is_over

    def finish(self) -> None:
        """The run is over, so whatever it still owes is missing."""
        for process in self.reference.processes:
            if self.parting is None and (old := self._next(process)):
                self._progress[process].steps += old["kind"] == "step"
                self._mismatch(process, old, "nothing")

    def _mismatch(self, process: str, old: Event, new: str) -> None:
        was = "nothing" if old["kind"] == "end" else "a " + old["kind"]
        self._note(process, old, "call", 1, True, was, new)

    def _compare(self, process: str, old: Event, new: Event) -> None:
        ours = dict(_leaves(new))
        for name, leaf in _leaves(old):
            other = ours.pop(name, None)
            if leaf != other and not self._progress[process].is_over:
                self._note(process, old, *self._difference(name, leaf, other))
        for name in ours:
            if not self._progress[process].is_over:
                self._note(process, old, name, 1, True, "nothing", _show(ours[name]))

    def _difference(self, name: str, old: Any, new: Any) -> tuple[str, float, bool, str, str]:
        def mismatch() -> tuple[str, float, bool, str, str]:
            return name, 1.0, True, _show(old), _show(new)

        if new is None or "values" not in old or "values" not in new:
            return mismatch()
        if len(old["values"]) != len(new["values"]) or (
            name.startswith("observation") and old["shape"] != new["shape"]
        ):
            return mismatch()
        if old["type"] != new["type"]:
            self.other_types.setdefault(name, (old["type"], new["type"]))
        is_discrete = not any(x["type"].startswith("float") for x in (old, new))
        if old["values"] == new["values"] and (not is_discrete or "digest" not in old):
            return name, 0, False, "", ""
        if is_discrete:
            return mismatch()
        a, b = np.array(old["values"], float), np.array(new["values"], float)
        with np.errstate(invalid="ignore", over="ignore"):
            sizes = np.nan_to_num(np.abs(a - b) / self._scales[name, len(a)], nan=1).clip(max=1)
        sizes[(a == b) | (np.isnan(a) & np.isnan(b))] = 0
        at = int(sizes.argmax())
        place = f"[{'block ' * ('digest' in old)}{at}]" * (len(a) > 1)
        return name + place, float(sizes[at]), False, repr(float(a[at])), repr(float(b[at]))

    def _note(self, process: str, old: Event, quantity: str, size: float, *rest: Any) -> None:
        progress = self._progress[process]
        is_discrete, original, gymport = rest
        found = Difference(
            process,
            progress.steps,
            old["kind"],
            quantity,
            size,
            is_discrete,
            original,
            gymport,
            line=old.get("line"),
            earlier=self.largest,
            actions_were_equal=self._actions_are_equal,
            streams=dict(progress.streams_apart),
        )
        if found.leap >= LEAP:
            self._leaps.setdefault(old["order"], found)
        # Given the very same actions, an env has no cause to leap, however small the leap is.
        is_plain = found.leap >= LEAP and found.side == "env" and self._actions_are_equal
        if is_discrete or size > self._tolerance or (is_plain and self._tolerance <= TOLERANCE):
            progress.is_over = True
            self.parting, self.order = found, old["order"]
            self.onset = self._leaps.get(min([*self._leaps, self.order]))
        else:
            self.largest = max(self.largest, size)
            self._actions_are_equal &= not (size and found.side == "agent")


def _leaves(event: Event) -> Iterator[tuple[str, dict[str, Any]]]:
    def walk(name: str, value: Any) -> Iterator[tuple[str, dict[str, Any]]]:
        if not isinstance(value, dict):
            value = {"type": np.dtype(type(value)).name, "shape": [], "values": [value]}
        if "parts" not in value:
            yield name, value
        for key, part in sorted(value.get("parts", {}).items()):
            yield from walk(f"{name}[{key}]", part)

    for name in QUANTITIES:
        if name in event:
            yield from walk(name, event[name])


def _show(leaf: dict[str, Any] | None) -> str:
    if leaf is None or "values" not in leaf:
        return "nothing" if leaf is None else leaf.get("text", "an object")
    kind = f"{leaf['type']} of shape {tuple(leaf['shape'])}"
    if "digest" in leaf:
        return f"{kind} with mean {np.mean(leaf['values']):.6g} and digest {leaf['digest']}"
    if not leaf["shape"]:
        return repr(leaf["values"][0])
    more = ", ..." * (len(leaf["values"]) > _SHOWN)
    return f"[{', '.join(f'{x:.6g}' for x in leaf['values'][:_SHOWN])}{more}] ({kind})"
