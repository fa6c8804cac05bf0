"""`gymport verify` from start to end."""

import shutil
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from packaging.requirements import Requirement

from gymport.common.errors import UsageError
from gymport.common.files import unwinding_on_sigterm
from gymport.common.notices import remark

from ..hook.reading.deciding import summary, title_of
from ..hook.stack import release_key
from . import stacks, trials
from .parting import TOLERANCE
from .recipe import Unavailable, recipe_for
from .recording import Recording
from .sides import Runner
from .subject import Subject
from .verdict import AGREE, CANNOT_TELL, Verdict

PATIENCE = 600
_ENV_LIBRARIES = "atari-py", "gym", "gym-retro", "gymnasium", "mujoco-py"
_SHARED_LIBRARIES = "numpy", "python", "scipy"


@dataclass(frozen=True)
class Options:
    #: With None, the program's own seeds count, and 0 stands in where it has none.
    seed: int | None = None
    steps: int | None = None
    tolerance: float = TOLERANCE
    patience: float = PATIENCE
    #: An environment of the user's, or else what to add to the one that is built.
    python: Path | None = None
    added: Sequence[Requirement] = ()
    clones: Mapping[str, Path] = field(default_factory=dict)
    save: Path | None = None
    against: Recording | None = None


def original_stack(subject: Subject, options: Options) -> stacks.Built:
    if options.python is None:
        return stacks.build(recipe_for(subject, options.added, options.clones))
    inside = options.python / "bin" / "python"
    found = shutil.which(inside if inside.exists() else options.python)
    if found is None:
        raise UsageError(f"There is no Python at {options.python}. Name an environment's.")
    return stacks.Built(Path(found).absolute())  # Its link's target would be another environment.


def verify(subject: Subject, options: Options) -> Verdict:
    for text in *subject.program.project.problems, summary(subject.stack), *subject.plan.changes:
        if text:
            remark(text)
    with (
        unwinding_on_sigterm(),
        tempfile.TemporaryDirectory(prefix="gymport-", ignore_cleanup_errors=True) as name,
    ):
        stored = options.against.setting if options.against else {}
        seed = stored.get("seed", options.seed or 0)
        replaces = stored.get("replace", options.seed is not None)
        runner = Runner(subject, Path(name).resolve(), seed, replaces, options.patience)
        notes: list[str] = []
        if options.against:
            original: Recording | Verdict = _shortened(options.against, options.steps)
            notes += _other_setting(subject, stored)
        else:
            original = _record(runner, options, notes)
        if isinstance(original, Verdict):
            verdict = original
        else:
            verdict = trials.judge(runner, original, options.tolerance)
            verdict.changes = _explaining(subject, verdict)
    verdict.notes += notes
    return verdict


def _shortened(recording: Recording, steps: int | None) -> Recording:
    if steps is not None and steps > recording.steps and not recording.has_ended:
        raise UsageError(f"The recording has only {recording.steps:,} steps. Leave --steps out.")
    return recording.cut_to(steps) if steps and steps < recording.steps else recording


def _setting(subject: Subject) -> dict[str, list[str]]:
    assignments = [f"{name}={text}" for name, text in subject.plan.settings.items()]
    return {"arguments": subject.arguments, "assignments": assignments}


def _other_setting(subject: Subject, stored: Mapping[str, Any]) -> list[str]:
    """They are not taken from the file, since they can hold code."""
    titles = {"arguments": "the arguments", "assignments": "--set"}
    others = (name for name, own in _setting(subject).items() if own != stored[name])
    return [f"The recording was made with {titles[x]} {stored[x]}." for x in others]


def _record(runner: Runner, options: Options, notes: list[str]) -> Recording | Verdict:
    subject = runner.subject
    try:
        built = original_stack(subject, options)
    except Unavailable as error:
        return Verdict(CANNOT_TELL, f"The original stack cannot be had. {error}")
    installed = stacks.releases_in(built.python)
    releases = {x: installed[x] for x in ("python", *subject.stack.parts) if x in installed}
    notes += [*built.notes, *_other_releases(subject, releases)]
    original = trials.record_original(runner, built.python, options.steps, options.tolerance)
    if isinstance(original, Recording):
        original.setting = {
            "script": subject.program.target,
            **_setting(subject),
            "seed": runner.seed,
            "replace": runner.replace,
            "releases": releases,
        }
        if options.save:
            original.save(options.save)
            remark(f"the original's {original.steps:,} steps are in {options.save}.")
    elif options.save:
        notes.append(f"Nothing was saved to {options.save}.")
    return original


def _other_releases(subject: Subject, releases: Mapping[str, str]) -> list[str]:
    found = []
    for name, release in releases.items():
        part, digits = subject.stack.parts.get(name), 2 if name == "python" else 3
        is_other = part and release_key(release)[:digits] != release_key(part.release)[:digits]
        if part and part.is_used and is_other:
            found.append(f"The original had {title_of(name)} {release}, not {part.release}.")
    return found


def _explaining(subject: Subject, verdict: Verdict) -> list[str]:
    """The changes on that side which gymport cannot undo, or undoes without having run both."""
    if verdict.outcome == AGREE or verdict.difference is None:
        return []
    is_env = verdict.difference.side == "env"
    changes = [
        x
        for x in subject.changes()
        if x.library in _SHARED_LIBRARIES or (x.library in _ENV_LIBRARIES) == is_env
        if not (x.has_remedy and x.measured)
    ]
    return [
        f"{title_of(x.library)} {x.release}{' (no remedy)' * (not x.has_remedy)}: {x.summary}"
        for x in sorted(changes, key=lambda x: x.has_remedy)
    ]
