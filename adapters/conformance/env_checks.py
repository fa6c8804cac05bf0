"""Checks on the env itself that need runs of their own: seeding, copying and goals."""

import contextlib
import copy
import dataclasses
import io
import pickle
import random
from collections.abc import Callable
from typing import Any

import cloudpickle
import numpy as np

from ..gym.goals import goal_rewards, has_goals
from ..retro.gamepad.snapshots import ClassKeepingPickler
from .baseline import Baseline
from .blame import REPORT_IT
from .drivers import Driver
from .report import GYMPORT, Failure, Skip
from .subject import closing
from .trajectory import Place, Trajectory, outcomes, replay, reporting
from .values import Comparison, snapshot

# compute_reward sees goals that have been rounded to float32.
_GOAL_TOLERANCE = 1e-6

USES_GLOBALS = (
    "The env draws from np.random or random, which its seed does not reach. Draw from "
    "self.np_random, and seed that in reset(seed=...) or, under old gym, in seed()."
)
_REMEMBERS = (
    "A used env plays differently from a new one with the same seed. Let a seeded reset restore "
    "all that step() changes: counters, caches and generators."
)
_UNPICKLABLE = (
    "Leave what cannot be copied (a file, lock, window or generator function) out of "
    "__getstate__, and make it again in __setstate__."
)
_COPY_DIFFERS = (
    "The copy does not go on as the original did. Keep all state, with the generator, on the "
    "instance and in __getstate__, and keep no lambda that refers to self."
)


def check_seeding(baseline: Baseline) -> str:
    if baseline.repeat_failure:
        raise baseline.repeat_failure
    subject, trajectory = baseline.subject, baseline.trajectory
    # rllab's way to seed is through the global generators, so its driver overrides this one.
    other_seed = trajectory.seed + 1
    with subject.direct(global_seed=None if subject.api == "rllab" else other_seed) as driver:
        replay(driver, trajectory, USES_GLOBALS, global_seed=other_seed)
        replay(driver, trajectory, _REMEMBERS)
        remarks = []
        with contextlib.suppress(Failure):
            replay(driver, dataclasses.replace(trajectory, seed=other_seed), "")
            remarks.append("Another seed plays the same: the env draws nothing, or ignores it.")
    if ignored := ", ".join(sorted(f"info[{key!r}]" for key in trajectory.ignored_info)):
        remarks.append(f"Not compared, since it differs from run to run: {ignored}.")
    return " ".join(remarks)


def check_pickling(baseline: Baseline) -> str:
    """Copy the env before its first reset, and again in the middle of its longest episode."""
    trajectory = baseline.converted
    _go_on_in_copies(baseline, 0)
    with baseline.subject.as_gymnasium() as env:
        pickled = cloudpickle.dumps(env)
        # The bridge builds an rllab env anew if it holds a simulator, such as a Box2D world.
        is_rebuilt = baseline.subject.api == "rllab" and b"live_env" not in pickled
        if is_rebuilt or b"_ezpickle_args" in pickled:  # At any depth, such as under a seat.
            return "It pickles as its constructor's arguments, so a copy starts afresh."
    longest = max(trajectory.episodes(), key=len)
    middle = longest[len(longest) // 2].place
    _go_on_in_copies(baseline, [moment.place for moment in trajectory.moments].index(middle))
    return ""


def _go_on_in_copies(baseline: Baseline, split: int) -> None:
    whole = baseline.converted
    before, after = whole.having(whole.moments[:split]), whole.having(whole.moments[split:])
    place = before.moments[-1].place if split else Place()
    with baseline.subject.as_gymnasium() as env, contextlib.ExitStack() as copies_open:
        _play(Driver(env), before)
        copies = []
        for name, duplicate in ("pickle", _through_pickle), ("deepcopy", copy.deepcopy):
            try:
                with reporting(place, f"{name}(env)", _UNPICKLABLE):
                    copies.append(duplicate(env))
            except Failure as failure:
                if _copies_without_adapter(baseline, before, duplicate):
                    failure.fault = dataclasses.replace(failure.fault, fix=REPORT_IT, blame=GYMPORT)
                raise
            copies_open.enter_context(closing(copies[-1]))
        numpy_state, python_state = np.random.get_state(), random.getstate()
        # The original goes first, to expose a copy that still shares something with it.
        _play(Driver(env), after)
        for twin in copies:
            np.random.set_state(numpy_state)
            random.setstate(python_state)
            replay(Driver(twin), after, _COPY_DIFFERS)


def _copies_without_adapter(
    baseline: Baseline, before: Trajectory, duplicate: Callable[[Any], Any]
) -> bool:
    with contextlib.suppress(Exception), baseline.subject.direct() as driver:
        _play(driver, before)
        with closing(duplicate(driver.env)):
            return True
    return False


def _through_pickle(env: Any) -> Any:
    """As worker processes receive an env."""
    stream = io.BytesIO()
    ClassKeepingPickler(stream).dump(env)
    return pickle.loads(stream.getvalue())


def _play(driver: Driver, trajectory: Trajectory) -> None:
    for _ in outcomes(driver, trajectory):
        pass


def check_goals(baseline: Baseline) -> str:
    """Hindsight replay asks for rewards long after the step, so an env that is past it is asked."""
    subject, trajectory = baseline.subject, baseline.run.trajectory
    if not has_goals(subject.observation_space):
        raise Skip("The env has no goals.")
    baseline.raise_noted("goals")
    fix = (
        "Let step() take its reward from compute_reward(achieved_goal, desired_goal, info), and "
        "let that use its arguments only, not the env's state."
    )
    comparison = Comparison(_GOAL_TOLERANCE)
    with subject.as_gymnasium() as env:
        _play(Driver(env), trajectory.having(trajectory.episodes()[0]))
        for place, _, (seen, reward, *_, info) in trajectory.moments:
            if place.step == 0:
                continue
            with reporting(place, "compute_reward()", fix):
                goals = copy.deepcopy((seen["achieved_goal"], seen["desired_goal"]))
                computed = np.squeeze(goal_rewards(env, *goals, snapshot(info)))
            if found := comparison.first("compute_reward()", reward, computed):
                raise place.failure(found, fix)
    return ""
