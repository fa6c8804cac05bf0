"""The runs that it takes to reach a verdict."""

from contextlib import closing
from pathlib import Path
from typing import Any

from .parting import ROUNDING, Tracker
from .recording import Recording
from .sides import Failure, Runner
from .verdict import AGREE, CANNOT_TELL, DIFFER, ROUNDED_APART, Verdict

#: Without --steps: at least so many, so many past the first update, and at most so many.
MIN_STEPS, STEPS_PAST_UPDATE, MAX_STEPS_TO_UPDATE = 2_000, 500, 60_000
STEPS_WITHOUT_WEIGHTS = 10_000
#: How many times larger than rounding a nudge is.
NUDGE = 20
# No leap of a continuous action that is larger than this comes from rounding.
_LARGEST_LEAP_OF_ROUNDING = 1e5


def record_original(
    runner: Runner, python: Path, steps: int | None, tolerance: float
) -> Recording | Verdict:
    """The original's recording, if it repeats itself, or else the verdict."""
    try:
        recording = _record(runner, python, steps)
        if not recording.steps:
            reason = "The original took no step in an env of gym's, retro's or rllab's."
            return Verdict(CANNOT_TELL, f"{reason}\n{runner.last_output()}".strip())
        again = _follow(runner, python, "Original, again", recording, tolerance)
    except Failure as failure:
        return Verdict(CANNOT_TELL, f"The original {failure}{_advice(str(failure))}")
    if again.parting is None:
        return recording
    reason = (
        "The original does not repeat itself. Look for workers or threads that race, for a seed "
        "from the clock (--seed replaces it), or for a generator that it makes without a seed."
    )
    return Verdict.of(CANNOT_TELL, reason, again, again.parting, other="the second run")


def _advice(failure: str) -> str:
    if "mujoco" in failure.lower():
        return "\nThe old MuJoCo cannot be downloaded. If you have it, name its Python: --python."
    if "No module named" in failure:
        return "\nAdd what it lacks with --with PACKAGE."
    return ""


def _record(runner: Runner, python: Path, steps: int | None) -> Recording:
    recording = Recording()
    with closing(runner.events(python, "Original", watches_weights=True)) as events:
        for process, event in events:
            if event["kind"] == "weights":
                recording.weights = recording.weights or event["type"]
                if event["changed"] and recording.weights_changed_by is None:
                    recording.weights_changed_by = recording.steps
            elif "observation" in event:
                recording.add(process, event)
            if recording.steps >= (steps or _default_steps(recording)):
                return recording
    recording.has_ended = True
    return recording


def _default_steps(recording: Recording) -> int:
    if recording.weights_changed_by is not None:
        return max(MIN_STEPS, recording.weights_changed_by + STEPS_PAST_UPDATE)
    return MAX_STEPS_TO_UPDATE if recording.weights else STEPS_WITHOUT_WEIGHTS


def _follow(
    runner: Runner,
    python: Path | None,
    title: str,
    reference: Recording,
    tolerance: float,
    kept: Recording | None = None,
    **orders: Any,
) -> Tracker:
    tracker, steps = Tracker(reference, tolerance), 0
    with closing(runner.events(python, title, **orders)) as events:
        for process, event in events:
            if "observation" not in event:
                continue
            tracker.follow(process, event)
            steps += event["kind"] == "step"
            if kept is not None:
                kept.add(process, event)
            has_to_end = reference.has_ended and tracker.parting is None
            # Its steps may be in other processes than the recording's, and then never count.
            if (tracker.is_over and not has_to_end) or steps > 2 * reference.steps + MIN_STEPS:
                break
    tracker.finish()
    return tracker


def judge(runner: Runner, original: Recording, tolerance: float) -> Verdict:
    """Run the program under gymport, beside the original's recording."""
    own = Recording()
    try:
        tracker = _follow(runner, None, "Under gymport", original, tolerance, own)
    except Failure as failure:
        return Verdict(DIFFER, f"Under gymport the program {failure}", original=original)
    if tracker.parting is None and tracker.unreadable:
        reason = (
            f"It holds no numbers that can be compared: {', '.join(sorted(tracker.unreadable))}."
        )
        return Verdict.of(CANNOT_TELL, reason, tracker)
    if tracker.parting is None:
        reason = f"The largest difference in {tracker.steps:,} steps is {tracker.largest:.2g}."
        return Verdict.of(AGREE, reason, tracker)
    first = tracker.onset or tracker.parting
    if first.streams:
        name, since = min(first.streams.items(), key=lambda item: item[1])
        reason = f"The random stream of {name} has stood elsewhere since step {since:,}."
        return Verdict.of(DIFFER, reason, tracker, first)
    if tracker.onset is None and not first.is_discrete:
        reason = "The difference grew from rounding, and never leapt."
        return Verdict.of(ROUNDED_APART, reason, tracker, first)
    if step := _step_of_nudged_parting(runner, tracker, own, tolerance):
        reason = f"Nudged by about as much as rounding, the run leaves itself at step {step:,}."
        return Verdict.of(ROUNDED_APART, reason, tracker, tracker.parting)
    if first.side == "agent":
        reason = "The agent chose differently after the same observations."
    elif first.actions_were_equal:
        reason = "The env answered the same actions differently."
    else:
        reason = (
            f"The env leapt after actions that differed by at most {first.earlier:.2g}. Those may "
            "be the cause, but a nudge of their size did not part the run."
        )
    return Verdict.of(DIFFER, reason, tracker, first)


def _step_of_nudged_parting(
    runner: Runner, tracker: Tracker, own: Recording, tolerance: float
) -> int | None:
    """Tries whether errors of the size of rounding are enough to part this program as early."""
    first = tracker.onset or tracker.parting
    assert first is not None and tracker.parting is not None
    is_in_float32 = tracker.reference.weights == "float32"
    size = NUDGE * max(min(first.earlier, ROUNDING), ROUNDING if is_in_float32 else 1e-16)
    # An env can make any leap of a rounded action, as when a leg touches the ground.
    leaps = [x.leap for x in (first, tracker.parting) if x.side == "agent" and not x.is_discrete]
    if (
        (first.side == "env" and first.actions_were_equal)
        or max(leaps, default=0) > _LARGEST_LEAP_OF_ROUNDING
        or first.gymport == "nothing"
        or not tracker.steps
    ):
        return None
    try:
        before = own.cut_to(tracker.steps + 1)
        nudged = _follow(runner, None, "Nudged", before, tolerance, nudge=size).parting
    except Failure:
        return None
    return nudged.step if nudged else None
