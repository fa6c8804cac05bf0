"""Runs the checks in order, and gathers the report."""

import contextlib
import importlib.metadata
import platform
import warnings
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial
from typing import Any

from gymport.common.arguments import real_number, whole_number
from gymport.common.errors import UsageError, unknown_name
from gymport.common.streams import PrivateStreams

from ..hook.loans import holds_loans
from . import reference
from .adapter_checks import check_route, check_truncation
from .baseline import Baseline
from .blame import explained, is_emulators_limit, raise_if_lacking
from .causes import consequences
from .direct import LEAST_EPISODES, MAX_BYTES, random_actions
from .env_checks import check_goals, check_pickling, check_seeding
from .reference import MAX_SEED, PathLike, Reference
from .report import FAILED, PASSED, SKIPPED, ConformanceError, Failure, Report, Result, Skip
from .routes import ROUTES
from .subject import Checked, Subject
from .trajectory import CHECK_A_SEAT, Place, replay, reporting
from .values import Comparison, show
from .vectorising import check_vectorising

MAX_TOTAL_STEPS = 1_000_000

Check = Callable[[Baseline], str | None]

_ONE_EMULATOR = "stable-retro allows one emulator in a process, and no copy. make_retro lifts that."
_PACKAGES = ("gymport", "numpy", "gymnasium", "gym", "pettingzoo", "stable-retro", "shimmy")


def _check_steps(baseline: Baseline) -> str:
    baseline.raise_noted("steps")
    cut = baseline.run.cut_for_size
    return f"Episodes were cut early, to keep the run within {MAX_BYTES >> 20} MiB." if cut else ""


_ROWS: dict[str, tuple[str, Check]] = {
    "steps": ("whole episodes run, and each result has the right form", _check_steps),
    "spaces": ("observations stay in their space", lambda base: base.raise_noted("spaces")),
    "buffers": ("nothing handed over is changed later", lambda base: base.raise_noted("buffers")),
    "seeding": ("the seed alone decides the episodes", check_seeding),
    "truncation": ("a time limit arrives as a truncation", check_truncation),
    "pickling": ("a copy goes on as the original does", check_pickling),
    "vectorising": ("the same trajectory beside another env", check_vectorising),
    "goals": ("compute_reward gives every reward", check_goals),
    **{route: ("the same trajectory", partial(check_route, route)) for route in ROUTES},
}

CHECKS = (*_ROWS, "against", "record")


def installed_versions(packages: Iterable[str] = _PACKAGES) -> dict[str, str]:
    versions = {"python": platform.python_version()}
    for package in packages:
        with contextlib.suppress(importlib.metadata.PackageNotFoundError):
            versions[package] = importlib.metadata.version(package)
    return versions


def _check_against(recorded: Reference, tolerance: float, baseline: Baseline) -> str:
    subject, now = baseline.subject, installed_versions()
    changes = [
        f"{name} {recorded.versions.get(name, 'absent')} to {now.get(name, 'absent')}"
        for name in sorted({*recorded.versions, *now})
        if recorded.versions.get(name) != now.get(name)
    ]
    history = f"Changed since: {', '.join(changes)}." if changes else "The versions are the same."
    fix = (
        f"It was recorded from {recorded.target} with the settings {recorded.settings}. {history} "
        "Undo one change at a time to find the cause, or record again if the change is meant."
    )
    comparison = Comparison(tolerance)
    with subject.direct(global_seed=recorded.trajectory.seed) as driver:
        replay(driver, recorded.trajectory, fix, comparison=comparison)
    gap = comparison.largest_gap
    return f"{f'Floats differ by up to {gap:.1g}' if gap else 'Every number is equal'}. {history}"


def _record(path: PathLike, baseline: Baseline) -> Result:
    claim, subject = f"the trajectory is saved in {path}", baseline.subject
    if baseline.run.crashed or baseline.repeat_failure:
        return Result("record", claim, SKIPPED, "Only a whole run that repeats is recorded.")
    recorded = Reference(
        subject.name, show(subject.settings), installed_versions(), baseline.trajectory
    )
    reference.save_reference(path, recorded)
    return Result("record", claim, PASSED)


def _left_out(baseline: Baseline) -> str:
    raise Skip("Left out on request.")


def _names(given: Collection[str], known: Collection[str]) -> list[str]:
    names = [given] if isinstance(given, str) else list(given)
    for name in names:
        if name not in known:
            raise unknown_name("check", name, known)
    return names


def _run_rows(
    rows: Mapping[str, tuple[str, Check]], order: Iterable[str], baseline: Baseline
) -> list[Result]:
    results: dict[str, Result] = {}
    failures: dict[str, Failure] = {}
    for name in order:
        claim, check = rows[name]
        try:
            if "steps" in failures and failures["steps"].fault.fix == CHECK_A_SEAT:
                raise Skip("The env has several agents.")
            with reporting(Place(), name):
                results[name] = Result(name, claim, PASSED, check(baseline) or "")
        except Skip as skip:
            results[name] = Result(name, claim, SKIPPED, str(skip))
        except Failure as failure:
            raise_if_lacking(baseline.subject.name, failure)
            if name in ("pickling", "vectorising") and is_emulators_limit(failure.error):
                results[name] = Result(name, claim, SKIPPED, _ONE_EMULATOR)
                continue
            failures[name] = failure
            fault = explained(failure, directly=name in ("steps", "seeding", "against"))
            results[name] = Result(name, claim, FAILED, fault=fault)
    for name, cause in consequences(failures).items():
        remark = f"It cannot pass while {cause} fails."
        results[name] = Result(name, rows[name][0], SKIPPED, remark, follows_from=cause)
    return list(results.values())


@holds_loans
def run_checks(
    target: Checked,
    settings: Mapping[str, Any] | None = None,
    *,
    episodes: int | None = None,
    max_steps: int = 1000,
    seed: int = 0,
    role: str | None = None,
    skip: Collection[str] = (),
    record: PathLike | None = None,
    against: PathLike | None = None,
    tolerance: float = 1e-6,
    progress: Callable[[list[str]], Iterable[str]] = iter,
) -> Report:
    """Check an env, given as an id, `file.py:Name`, `module:Name`, a class or a function.

    A fault of the env goes into the report; only a mistake in these arguments raises.
    """
    if episodes is not None:
        episodes = whole_number("episodes", episodes, 1, MAX_TOTAL_STEPS)
    max_steps = whole_number("max_steps", max_steps, 1, MAX_TOTAL_STEPS)
    if (episodes or LEAST_EPISODES) * max_steps > MAX_TOTAL_STEPS:
        raise UsageError(f"episodes times max_steps may be {MAX_TOTAL_STEPS:,}. Lower one of them.")
    subject = Subject(target, settings or {}, whole_number("seed", seed, 0, MAX_SEED), role)
    rows = _ROWS | {name: (_ROWS[name][0], _left_out) for name in _names(skip, _ROWS)}
    if record is not None and against is not None:
        raise UsageError("Either record a trajectory or compare against one, not both at once.")
    if record is not None:
        reference.check_destination(record)
    if against is not None:
        tolerance = real_number("tolerance", tolerance, 0)
        compare = partial(_check_against, reference.load_reference(against), tolerance)
        rows["against"] = f"the same trajectory as in {against}", compare

    lengths, cut = [], 0
    # The caller's global generators stay as they are, and its warning filters decide no result.
    with PrivateStreams(seed), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            subject.identify()
        except Failure as failure:
            results = [Result("steps", rows["steps"][0], FAILED, fault=explained(failure, True))]
        else:
            choose = random_actions(subject.action_space, subject.seed)
            baseline = Baseline(subject, choose, episodes, max_steps)
            results = _run_rows(rows, progress(list(rows)), baseline)
            if record is not None:
                results.append(_record(record, baseline))
            lengths = [len(episode) - 1 for episode in baseline.run.trajectory.episodes()]
            cut = baseline.run.episodes_cut
    return Report(
        subject.name,
        subject.api,
        subject.role,
        subject.seed,
        max_steps,
        lengths,
        cut,
        installed_versions(),
        results,
    )


def check_conformance(
    target: Checked,
    settings: Mapping[str, Any] | None = None,
    *,
    known_faults: Collection[str] = (),
    **options: Any,
) -> Report:
    """Run the checks of `gymport check` in a test, and raise a ConformanceError on a fault.

    The checks named in `known_faults` must fail. `options` are those of `run_checks`.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line.
    known = _names(known_faults, CHECKS)
    report = run_checks(target, settings, **options)
    problems = [f"{name} failed" for name in report.faults if name not in known]
    failing = {result.check for result in report.results if result.fault or result.follows_from}
    problems += [
        f"{name} is in known_faults but did not fail" for name in known if name not in failing
    ]
    if problems:
        error = ConformanceError(f"{', '.join(problems)}\n\n{report}")
        error.report = report
        raise error
    return report
