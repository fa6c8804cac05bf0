"""The settings that choose the next episode, for v1's single and vector envs."""

from collections.abc import Mapping
from typing import Any

from gymport.common.arguments import merge_settings, real_number, whole_number
from gymport.common.errors import unknown_name

from .phases import LAST_PHASE
from .scenarios import FINAL_BOSS, ORDINARY


def checked_phase(phase: Any, name: str = "phase") -> int:
    return whole_number(name, phase, 0, LAST_PHASE)


def checked_scenario(scenario: Any) -> int:
    return whole_number("scenario", scenario, ORDINARY, FINAL_BOSS)


def scenario_option(options: Mapping[str, Any] | None) -> int | None:
    """The scenario that `reset` was asked for, if any."""
    for name in options or {}:
        if name != "scenario":
            raise unknown_name("reset option", name, ["scenario"])
    return checked_scenario(options["scenario"]) if options else None


class Curriculum:
    """Each setting can change at any time, and applies from the next reset.

    The `set_` methods are for SB3's `env_method` and the `call` of Gymnasium's vector envs, which
    reach an env through its wrappers where an assignment stops at the outermost one.
    """

    def __init__(
        self, phase: int, scenario: int, boss_probability: float, unknown: Mapping[str, Any]
    ) -> None:
        merge_settings(dict.fromkeys(("phase", "scenario", "boss_probability")), unknown)
        self.set_phase(phase)
        self.set_scenario(scenario)
        self.set_boss_probability(boss_probability)

    def set_phase(self, phase: int) -> None:
        self._phase = checked_phase(phase)

    def set_scenario(self, scenario: int) -> None:
        self._scenario = checked_scenario(scenario)

    def set_boss_probability(self, probability: float) -> None:
        self._boss_probability = real_number("boss_probability", probability, 0, 1)

    phase = property(lambda self: self._phase, set_phase)
    scenario = property(lambda self: self._scenario, set_scenario)
    boss_probability = property(lambda self: self._boss_probability, set_boss_probability)

    def _next_episode(self, options: Mapping[str, Any] | None) -> tuple[int, int, float]:
        """The phase, scenario and boss probability for `rules.reset`."""
        asked = scenario_option(options)
        if asked is None:
            return self._phase, self._scenario, self._boss_probability
        return self._phase, asked, 0.0
