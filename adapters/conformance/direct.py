"""The first run: random episodes in the env's own API, watched for faults on the way."""

import copy
import dataclasses
import itertools
from collections.abc import Callable
from typing import Any

import gymnasium

from gymport.common.policy import sample_allowed
from gymport.common.streams import PrivateStreams

from ..gym.limits import TRUNCATED
from .containment import escape
from .drivers import Driver, Outcome
from .report import Failure
from .subject import Subject
from .trajectory import Moment, Place, Trajectory, act, call_at, reporting
from .values import Comparison, Difference, size_in_bytes, snapshot

LEAST_EPISODES = 5
MAX_BYTES = 256 * 2**20

Chooser = Callable[[Any], Any]


def random_actions(space: gymnasium.Space, seed: int) -> Chooser:
    """A function from an action mask, or None, to a random action. It disturbs no other draws."""
    space = copy.deepcopy(space)
    space.seed(seed + 1)  # With the env's seed, it would repeat the env's draws.
    streams = PrivateStreams(seed + 1)

    def choose(mask: Any) -> Any:
        if isinstance(space, gymnasium.spaces.Discrete):
            return int(sample_allowed(space, mask))
        with streams:  # A space of the user's own may draw from the global generators.
            return sample_allowed(space, mask)

    return choose


@dataclasses.dataclass
class DirectRun:
    """`failures` holds the first of each kind, by the name of its check."""

    trajectory: Trajectory
    failures: dict[str, Failure] = dataclasses.field(default_factory=dict)
    episodes_cut: int = 0
    cut_for_size: bool = False
    crashed: bool = False

    def note(self, check: str, place: Place, found: Difference | None, fix: str) -> None:
        if found and check not in self.failures:
            self.failures[check] = place.failure(found, fix)


def run_directly(
    subject: Subject, choose: Chooser, episodes: int | None, max_steps: int
) -> DirectRun:
    """If the env raises, the trajectory ends before that call.

    With no number of `episodes`, short ones go on until they have `max_steps` steps among them.
    """
    least = episodes or LEAST_EPISODES
    run = DirectRun(Trajectory(subject.seed))
    try:
        with subject.direct() as driver:
            watcher = _Watcher(run, driver)
            for episode in itertools.count(1):
                watcher.play(episode, choose, max_steps, MAX_BYTES // least)
                steps = len(run.trajectory.moments) - episode
                is_full = watcher.bytes_kept > MAX_BYTES - MAX_BYTES // least
                if episode >= least and (episodes or steps >= max_steps or is_full):
                    break
            watcher.look_back(0)
    except Failure as failure:
        run.failures["steps"], run.crashed = failure, True
    return run


class _Watcher:
    def __init__(self, run: DirectRun, driver: Driver) -> None:
        self.run, self.driver = run, driver
        self.moments = run.trajectory.moments
        self.handed_out: list[Outcome] = []  # The env's own objects, one for each moment.
        self.bytes_kept = 0

    def play(self, episode: int, choose: Chooser, max_steps: int, room: int) -> None:
        byte_limit = self.bytes_kept + room
        for step in range(max_steps + 1):
            place = Place(episode, step)
            with reporting(place, "action_masks()"):
                action = choose(self.driver.action_mask(self.handed_out[-1])) if step else None
            with reporting(place, call_at(place)):
                outcome = self._call(place, action)
            if outcome.terminated or outcome.truncated:
                return
            if step and self.bytes_kept > byte_limit:
                self.run.cut_for_size = True
                break
        self.run.episodes_cut += 1

    def _call(self, place: Place, action: Any) -> Outcome:
        run, driver, seed = self.run, self.driver, self.run.trajectory.seed
        given = copy.deepcopy(action)
        outcome = act(driver, place, given, seed, seed)
        self.moments.append(Moment(place, action, snapshot(outcome)))
        self.handed_out.append(outcome)
        self.bytes_kept += size_in_bytes(self.moments[-1])

        run.note("steps", place, driver.complaint, "Return that in every branch of the method.")
        if "spaces" not in run.failures:  # noqa: SIM102
            if escaped := escape(driver.env.observation_space, outcome.observation):
                run.note("spaces", place, *escaped)
        if outcome.info and outcome.info.get(TRUNCATED) and not outcome.truncated:
            fix = (
                f"The info has {TRUNCATED!r}, but the episode is not cut. A time limit gives "
                "truncated=True and terminated=False; with four results, done=True and that key."
            )
            run.note("truncation", place, Difference("truncated", True, False), fix)
        changed = Comparison().first("action", snapshot(action), snapshot(given))
        run.note("buffers", place, changed, "The caller still holds the action. Edit a copy of it.")
        self.look_back(-2)
        return outcome

    def look_back(self, start: int) -> None:
        """Whether what the env handed out earlier is still what it was."""
        for moment, live in zip(self.moments[start:-1], self.handed_out[start:-1], strict=True):
            for field in "observation", "info":
                then, now = getattr(moment.outcome, field), snapshot(getattr(live, field))
                fix = f"A later call changed this {field}. Return a new one each time: a deep copy."
                self.run.note("buffers", moment.place, Comparison().first(field, then, now), fix)
