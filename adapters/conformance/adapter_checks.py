"""Checks that an adapter changes the calling convention and nothing else."""

import contextlib
import dataclasses
import itertools
from typing import Any

import gymnasium
import numpy as np

from ..retro import Console
from ..retro.gamepad.buttons import MAX_BUTTONS, Gamepad
from .baseline import Baseline
from .blame import REPORT_IT, cannot_draw_here
from .containment import rounded
from .report import Failure, Skip
from .routes import ROUTES
from .subject import Subject
from .trajectory import Moment, Place, Trajectory, replay, reporting
from .values import Comparison

_RENDER_FIX = "Let render() only read: it must change no state and draw no random number."


def _replay_through(
    route: str, subject: Subject, trajectory: Trajectory, fix: str, limit: int | None = None
) -> None:
    needs_pictures = route == "to_retro"
    if needs_pictures and subject.why_no_pictures:
        raise Skip(subject.why_no_pictures)
    with subject.as_gymnasium("rgb_array" if needs_pictures else None) as env:
        if needs_pictures and isinstance(env.unwrapped, Console):
            raise Skip("The env is a console already.")
        limited = env if limit is None else gymnasium.wrappers.TimeLimit(env, limit)
        with reporting(Place(), f"{route.partition('_0')[0]}()"):
            driver = ROUTES[route](limited)
        replay(driver, trajectory, fix)


def _on_buttons(baseline: Baseline) -> Baseline:
    """A gamepad gives only the ends and the rest position of a Box, so it needs its own run."""
    space = baseline.subject.action_space
    if not isinstance(space, gymnasium.spaces.Box):
        return baseline
    if baseline.subject.why_no_pictures or 2 * space.low.size > MAX_BUTTONS:
        return baseline  # There will be no console.
    pad, rng = Gamepad(space), np.random.default_rng(baseline.subject.seed + 1)

    def choose(mask: Any) -> Any:
        return pad.action_for(np.flatnonzero(rng.integers(2, size=len(pad.buttons))).tolist())

    return dataclasses.replace(baseline, choose=choose)


def check_route(route: str, baseline: Baseline) -> str:
    fix = f"{REPORT_IT} The exception is an env that changes its spaces after it is made."
    if route == "to_retro":
        baseline, fix = _on_buttons(baseline), _RENDER_FIX
    try:
        _replay_through(route, baseline.subject, baseline.converted, fix)
    except Failure as failure:
        if route == "to_retro" and cannot_draw_here(failure.error):
            raise Skip(f"The env cannot draw on this machine. {failure.error}") from failure
        raise
    return _rounding(baseline) if route == "to_gymnasium" else ""


def _rounding(baseline: Baseline) -> str:
    comparison = Comparison(tolerance=np.inf)
    for _, _, (observation, *_) in baseline.trajectory.moments:
        comparison.first("", observation, rounded(baseline.converted.precision, observation))
    gap = comparison.largest_gap
    return f"Observations are rounded to their space's dtype, by up to {gap:.1g}." if gap else ""


def check_truncation(baseline: Baseline) -> str:
    """Put a time limit on the env, and see it arrive as a truncation through each adapter."""
    baseline.raise_noted("truncation")
    episodes, moments = baseline.converted.episodes(), baseline.converted.moments
    limit = max(moment.place.step for moment in moments) - 1
    if limit < 1:
        raise Skip("No episode is long enough to cut short.")
    # What follows the first cut is another trajectory.
    played = list(itertools.takewhile(lambda moment: moment.place.step < limit, moments))
    last = moments[len(played)]
    cut = last._replace(outcome=last.outcome._replace(truncated=True))
    trajectory = baseline.converted.having([*played, cut])
    for route in ROUTES:
        if route != "to_retro":  # A console has Gymnasium's two flags.
            fix = f"A limit of {limit} steps was put on the env, and did not pass {route} intact."
            fix = f"{fix} {REPORT_IT}"
            with contextlib.suppress(Skip):
                _replay_through(route, baseline.subject, trajectory, fix, limit)
    return _hidden_time_limit(episodes)


def _hidden_time_limit(episodes: list[list[Moment]]) -> str:
    """A task may have a fixed length by design, so this is a remark and no fault."""
    ends = {
        (last.place.step, last.outcome.terminated, last.outcome.truncated) for *_, last in episodes
    }
    step, terminated, truncated = ends.pop()
    if ends or len(episodes) < 3 or not terminated or truncated:
        return ""
    return f"Every episode terminates at step {step}. If that is a time limit, truncate instead."
