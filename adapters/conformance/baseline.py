"""What every check starts from: the direct run, and whether it can be repeated."""

import dataclasses
from functools import cached_property

from .direct import Chooser, DirectRun, run_directly
from .report import Failure, Skip
from .subject import Subject
from .trajectory import Trajectory, outcomes
from .values import Comparison

_NOT_REPEATABLE = (
    "A second env with the same seed plays differently. Draw only from a generator that the seed "
    "reaches, and keep no state in the class or the module."
)


@dataclasses.dataclass
class Baseline:
    subject: Subject
    choose: Chooser
    episodes: int | None
    max_steps: int

    @cached_property
    def run(self) -> DirectRun:
        return run_directly(self.subject, self.choose, self.episodes, self.max_steps)

    def raise_noted(self, check: str) -> None:
        """Raise what the direct run noted for this check, if anything."""
        if check in self.run.failures:
            raise self.run.failures[check]
        if not self.run.trajectory.moments:
            raise Skip("The env did not start.")

    @cached_property
    def repeat_failure(self) -> Failure | None:
        """Play again in a new env. An info entry that alone differs, such as a time, is ignored."""
        trajectory, comparison = self.run.trajectory, Comparison()
        try:
            with self.subject.direct() as driver:
                for moment, outcome in outcomes(driver, trajectory):
                    expected = moment.outcome
                    if found := trajectory.difference(
                        expected, outcome._replace(info=None), comparison
                    ):
                        return moment.place.failure(found, _NOT_REPEATABLE)
                    for key, value in (expected.info or {}).items():
                        if key not in outcome.info or comparison.first(
                            "", value, outcome.info[key]
                        ):
                            trajectory.ignored_info.add(key)
        except Failure as failure:
            return failure
        return None

    @property
    def trajectory(self) -> Trajectory:
        """The direct run, for comparing with."""
        if not self.run.trajectory.moments:
            raise Skip("The env did not start.")
        if self.repeat_failure:
            raise Skip("Two direct runs differ already.")
        return self.run.trajectory

    @property
    def converted(self) -> Trajectory:
        """The direct run, allowing for `to_gymnasium`, which casts an old env's observations."""
        if self.subject.api == "gymnasium":
            return self.trajectory
        return dataclasses.replace(self.trajectory, precision=self.subject.observation_space)
