"""The resets and steps of one run, and the file in which `--save` keeps them."""

import gzip
import json
import math
import zlib
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from gymport.common.errors import UsageError
from gymport.common.files import replacing
from gymport.common.formats import check_format

FORMAT = 1
KIND = "gymport recording"
MAX_STEPS = 200_000
MAX_BYTES = 1 << 30

#: As `probe/recorder.py` writes it.
Event = dict[str, Any]
QUANTITIES = "action", "observation", "reward", "end", "truncation"


@dataclass
class Recording:
    #: The events of each process that used an env, under a name that holds from run to run.
    processes: dict[str, list[Event]] = field(default_factory=dict)
    steps: int = 0
    #: The type of the first weights that were seen, and the step by which any had changed.
    weights: str | None = None
    weights_changed_by: int | None = None
    #: Whether the program ended by itself, and did not have to be stopped.
    has_ended: bool = False
    #: How the run was made: the seed, the arguments, the overrides and the releases.
    setting: dict[str, Any] = field(default_factory=dict)

    def save(self, path: Path) -> None:
        head = {x.name: getattr(self, x.name) for x in fields(self) if x.name != "processes"}
        with replacing(path) as draft, gzip.open(draft, "wt", encoding="utf-8") as file:
            print(json.dumps({"kind": KIND, "format": FORMAT, **head}), file=file)
            for name, events in self.processes.items():
                file.writelines(json.dumps({"process": name, **x}) + "\n" for x in events)

    def cut_to(self, steps: int) -> "Recording":
        """The first steps, over all processes in the order in which they were taken."""
        events = [(x["order"], name, x) for name, own in self.processes.items() for x in own]
        shorter = Recording(weights=self.weights, setting=self.setting)
        for _, name, event in sorted(events, key=lambda item: item[0]):
            if shorter.steps == steps:
                break
            shorter.add(name, event)
        if self.weights_changed_by is not None and self.weights_changed_by <= steps:
            shorter.weights_changed_by = self.weights_changed_by
        return shorter

    def add(self, process: str, event: Event) -> None:
        self.processes.setdefault(process, []).append(event)
        self.steps += event["kind"] == "step"


def load(path: Path) -> Recording:
    try:
        with gzip.open(path) as file:
            text = file.read(MAX_BYTES + 1)
        if len(text) <= MAX_BYTES:
            return _parse(path, text.splitlines())
    except (gzip.BadGzipFile, zlib.error, EOFError, ValueError, LookupError, TypeError) as error:
        if isinstance(error, UsageError):
            raise
        raise UsageError(
            f"{path} is not a whole recording. Make one with: gymport verify --save {path} SCRIPT"
        ) from error
    raise UsageError(f"{path} unpacks to over {MAX_BYTES >> 30} GiB. Record fewer --steps.")


def _parse(path: Path, lines: list[bytes]) -> Recording:
    head = dict(json.loads(lines[0]))
    _expect(head.pop("kind") == KIND)
    check_format(path, head.pop("format"), FORMAT)
    steps = head.pop("steps")
    recording = Recording(**head)
    for event in map(dict, map(json.loads, lines[1:])):
        _expect(event["kind"] in ("reset", "step") and "observation" in event)
        _expect(isinstance(event["order"], int) and isinstance(event["streams"], dict))
        for name in event.keys() & QUANTITIES:
            _check_value(event[name])
        recording.add(event.pop("process"), event)
    _expect(0 < steps == recording.steps and isinstance(recording.setting["seed"], int))
    _expect(recording.setting.keys() >= {"replace", "arguments", "assignments", "releases"})
    _expect(isinstance(recording.weights_changed_by, int | None))
    return recording


def _check_value(value: Any) -> None:
    if isinstance(value, int | float):
        return
    for part in dict(dict(value).get("parts", {})).values():
        _check_value(part)
    if "values" in value:
        _expect(all(isinstance(x, int | float) for x in value["values"]))
        _expect(len(value["values"]) == math.prod(value["shape"]) or "digest" in value)
        _expect(isinstance(value["type"], str))


def _expect(condition: bool) -> None:
    if not condition:
        raise ValueError


class Follower:
    """Reads the files of a run's recorders while they are being written."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._offsets: dict[Path, int] = {}
        self._workers: dict[Path, str] = {}
        self._names: dict[Path, str] = {}
        self._count = 0

    def news(self) -> list[tuple[str, Event]]:
        """Each new event in the order of time, with the name of its process."""
        found = []
        for path in self._folder.iterdir():
            with path.open("rb") as file:
                file.seek(self._offsets.get(path, 0))
                # One read, since a second could bring the rest of a line that was half written.
                lines = [x for x in file.read().splitlines(keepends=True) if x.endswith(b"\n")]
            self._offsets[path] = self._offsets.get(path, 0) + sum(map(len, lines))
            found += [(path, json.loads(line)) for line in lines]
        found.sort(key=lambda item: item[1]["time"])
        return [(self._name(path, event), event) for path, event in found]

    def _name(self, path: Path, event: Event) -> str:
        self._count += 1
        event["order"] = self._count
        del event["time"]
        if event["kind"] == "process":
            self._workers[path] = f"worker {event['worker']}" if event["worker"] else "process"
        elif "observation" in event and path not in self._names:
            # Tasks that a launcher starts one after another differ only in their order.
            earlier = sum(self._workers[x] == self._workers[path] for x in self._names)
            self._names[path] = self._workers[path] + f" #{earlier + 1}" * bool(earlier)
        return self._names.get(path, "")
