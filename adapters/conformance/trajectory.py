"""A played trajectory, and playing it again somewhere else."""

import contextlib
import copy
import dataclasses
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import gymnasium

from ..gym.errors import SeveralAgents
from ..gym.limits import TRUNCATED
from .blame import REPORT_IT, described
from .containment import rounded
from .drivers import BrokenConvention, Driver, Outcome, seed_global_generators
from .report import ENV, GYMPORT, Failure, Fault, Skip
from .values import MISSING, Comparison, Difference, Words, show, snapshot

CHECK_A_SEAT = (
    "These checks play one agent. Write a function that returns "
    "gymport.adapters.to_pettingzoo(env), and check that, choosing the agent with --role."
)


class Place(NamedTuple):
    """Episodes count from 1, and step 0 is the reset."""

    episode: int = 1
    step: int = 0

    def failure(
        self, difference: Difference, fix: str, error: BaseException | None = None
    ) -> Failure:
        field, expected, actual = difference
        blame = GYMPORT if REPORT_IT in fix else ENV
        return Failure(Fault(*self, field, show(expected), show(actual), fix, blame), error)


class Moment(NamedTuple):
    place: Place
    action: Any  # None at a reset.
    outcome: Outcome


@dataclasses.dataclass
class Trajectory:
    """Only the first reset has the seed, as in training: the later episodes follow from it.

    With a `precision`, observations are compared as they are in that Gymnasium space's dtypes.
    """

    seed: int
    moments: list[Moment] = dataclasses.field(default_factory=list)
    ignored_info: set[Any] = dataclasses.field(default_factory=set)
    precision: gymnasium.Space | None = None

    def episodes(self) -> list[list[Moment]]:
        episodes: list[list[Moment]] = []
        for moment in self.moments:
            if moment.place.step == 0:
                episodes.append([])
            episodes[-1].append(moment)
        return episodes

    def having(self, moments: Sequence[Moment]) -> "Trajectory":
        return dataclasses.replace(self, moments=list(moments))

    def difference(
        self, expected: Outcome, actual: Outcome, comparison: Comparison
    ) -> Difference | None:
        """What only one side tells is passed over, as are keys that an adapter adds to the info."""
        if self.precision is not None:
            expected, actual = (
                one._replace(observation=rounded(self.precision, one.observation))
                for one in (expected, actual)
            )
        for field, wanted, given in zip(Outcome._fields[:4], expected, actual, strict=False):
            untold = field in ("terminated", "truncated") and None in (wanted, given)
            if not untold and (found := comparison.first(field, wanted, given)):
                return found
        if expected.info is None or actual.info is None:
            return None
        for key, wanted in expected.info.items():
            if key != TRUNCATED and key not in self.ignored_info:
                given = actual.info.get(key, MISSING)
                if found := comparison.first(f"info[{key!r}]", wanted, given):
                    return found
        return None


@contextlib.contextmanager
def reporting(place: Place, call: str, fix: str = "") -> Iterator[None]:
    """Turn whatever is raised into a fault at this place. `fix` holds if the env did not raise."""
    try:
        yield
    except (Failure, Skip):
        raise
    except BrokenConvention as error:
        raise place.failure(error.difference, error.fix) from error
    except SeveralAgents as error:
        found = Difference("agents", Words("one agent"), Words("several agents"))
        raise place.failure(found, CHECK_A_SEAT) from error
    except (Exception, SystemExit) as error:
        found = Difference(call, Words("no exception"), Words(described(error)))
        raise place.failure(found, fix, error) from error


def call_at(place: Place) -> str:
    return "step()" if place.step else "reset()"


def act(driver: Driver, place: Place, action: Any, seed: int, global_seed: int) -> Outcome:
    """Make the call for this place. The global generators are seeded too, so that an env that
    draws from them fails the seeding check and no other."""
    if place.step:
        return driver.step(action)
    if place.episode > 1:
        return driver.reset(None)
    seed_global_generators(global_seed)
    return driver.reset(seed)


def outcomes(
    driver: Driver, trajectory: Trajectory, global_seed: int | None = None
) -> Iterator[tuple[Moment, Outcome]]:
    """Each moment, with a snapshot of what this driver gives for the same call."""
    seeds = trajectory.seed, trajectory.seed if global_seed is None else global_seed
    for moment in trajectory.moments:
        with reporting(moment.place, call_at(moment.place)):
            outcome = snapshot(act(driver, moment.place, copy.deepcopy(moment.action), *seeds))
        yield moment, outcome


def replay(
    driver: Driver,
    trajectory: Trajectory,
    fix: str,
    global_seed: int | None = None,
    comparison: Comparison | None = None,
) -> None:
    """Play the same actions, and fail at the first result that differs."""
    comparison = comparison or Comparison()
    for moment, outcome in outcomes(driver, trajectory, global_seed):
        if found := trajectory.difference(moment.outcome, outcome, comparison):
            raise moment.place.failure(found, fix)
