"""Checks that an env plays the same beside another, in Gymnasium's vector env."""

import copy
from numbers import Real
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector.utils import concatenate, create_empty_array, iterate

from .baseline import Baseline
from .drivers import Driver, Outcome, seed_global_generators
from .report import Failure
from .trajectory import Place, Trajectory, reporting
from .values import Comparison, Difference, Words, show, snapshot

# An info value may be packed as float32, if another env's is.
_INFO_TOLERANCE = 1e-6

SHARES_STATE = (
    "A second env in the process changes this one's results. Keep state on the instance, not in "
    "the class or the module, and draw from self.np_random, not from np.random or random."
)
BATCH_DTYPE = "A batch has the space's dtype. Return that dtype."
_BATCHES = (
    "Gymnasium could not put two envs' results into one batch. Give each result the same shape "
    "and type on every step, and in every copy of the env."
)
_ONE_TYPE = (
    "A vector env packs each info key into one array, typed by the first env's value. Give the "
    "key one type and shape on every step: 0.0 beside floats, and -1 or NaN in place of None."
)


class _Follower(gymnasium.Wrapper):
    """Plays the trajectory, and fails where it departs from it.

    It keeps its own place, since releases differ in when a vector env resets it. One that is
    `late` sits out the first step.
    """

    def __init__(self, env: gymnasium.Env, trajectory: Trajectory, late: bool) -> None:
        super().__init__(env)
        self.driver, self.trajectory, self.late = Driver(env), trajectory, late
        self.to_come = trajectory.moments[::-1]
        self.place, self.latest = Place(), Outcome(None, info={})

    def reset(self, *, seed: int | None = None, options: Any = None) -> Any:
        outcome = self._compared(self.driver.reset(seed))
        return outcome.observation, outcome.info

    def step(self, action: Any) -> Any:
        if self.late:
            self.late = False
            return tuple(snapshot(self.latest))
        outcome = self._compared(self.driver.step(action))
        is_cut = bool(self.to_come) and self.to_come[-1].place.step == 0
        return tuple(outcome._replace(truncated=outcome.truncated or is_cut))

    def close(self) -> None:
        """Whoever made the env closes it."""

    def next_action(self, spare: Any) -> Any:
        """A step that only resets the env drops its action, so any will do."""
        place, action, _ = self.to_come[-1]
        return copy.deepcopy(action if place.step else spare)

    def _compared(self, outcome: Outcome) -> Outcome:
        self.latest = snapshot(outcome)
        if self.to_come:
            self.place, _, expected = self.to_come.pop()
            if found := self.trajectory.difference(expected, self.latest, Comparison()):
                raise self.place.failure(found, SHARES_STATE)
        return outcome


def check_vectorising(baseline: Baseline) -> str:
    """One env is a step behind the other, so each result meets the one before it and after it."""
    subject, trajectory = baseline.subject, baseline.converted
    space, spare = subject.action_space, baseline.choose(None)
    with subject.as_gymnasium() as first, subject.as_gymnasium() as second:
        pair = _Follower(first, trajectory, late=False), _Follower(second, trajectory, late=True)
        with reporting(Place(), "SyncVectorEnv()"):
            vector = gymnasium.vector.SyncVectorEnv([lambda: pair[0], lambda: pair[1]])
        seed_global_generators(trajectory.seed)
        _check_batch(vector, pair, None)
        while pair[0].to_come:
            actions = [follower.next_action(spare) for follower in pair]
            batch: Any = create_empty_array(space, 2)
            _check_batch(vector, pair, concatenate(space, actions, batch))
    return ""


def _check_batch(vector: Any, pair: tuple[_Follower, _Follower], actions: Any) -> None:
    """Step, or reset if there are no actions, and compare the batch with what went into it."""
    leader = pair[0]
    try:
        with reporting(leader.to_come[-1].place, "SyncVectorEnv", _BATCHES):
            seeds = [leader.trajectory.seed] * 2
            result = vector.reset(seed=seeds) if actions is None else vector.step(actions)
    except Failure as failure:
        if failure.__cause__ and (clash := _clash(leader.latest.info, pair[1].latest.info)):
            raise pair[1].place.failure(clash, _ONE_TYPE) from failure
        raise
    row = snapshot(next(iter(iterate(vector.observation_space, result[0]))))
    if found := Comparison().first("observation", leader.latest.observation, row):
        raise leader.place.failure(found, BATCH_DTYPE)
    for index, follower in enumerate(pair):
        for key, value in follower.latest.info.items():
            packed = result[-1].get(key)
            if not (isinstance(value, Real) and isinstance(packed, np.ndarray)):
                continue
            if found := Comparison(_INFO_TOLERANCE).first(f"info[{key!r}]", value, packed[index]):
                raise follower.place.failure(found, _ONE_TYPE)


def _clash(first: dict[Any, Any], second: dict[Any, Any]) -> Difference | None:
    """An info key whose two values cannot go into one array."""

    def kind(value: Any) -> tuple[Any, ...]:
        return isinstance(value, Real), isinstance(value, dict), getattr(value, "shape", ())

    for key, value in first.items():
        if key in second and kind(value) != kind(second[key]):
            return Difference(f"info[{key!r}]", Words(f"a value like {show(value)}"), second[key])
    return None
