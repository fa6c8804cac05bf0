"""The platoon tasks, their settings, and the checks on those."""

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from gymport.common.arguments import merge_settings, real_number, whole_number
from gymport.common.errors import UsageError, unknown_name

from .layout import ATTACK, DEFENSE, VULNERABILITIES, Rules, observation_blocks

MAX_VEHICLES = 10_000
MAX_VULNERABILITIES = 32
MAX_STEPS = 1_000_000_000


class Task(NamedTuple):
    id: str
    alias: str | None
    summary: str
    reward_threshold: float
    defaults: dict[str, Any]


_FIXED_EPISODE_LENGTHS = (17, 11, 11)
_V3 = {"num_vehicles": 10, "steps_before_truncation": 50}
_V4 = _V3 | {"cycle_interval": 1, "cycle_num": 1}
_V5 = _V4 | {"steps_before_truncation": 100, "attack_interval": 2, "cycle_interval": 2}
_V6 = _V5 | {"num_vulns_min": 1, "num_vulns_max": 4}
_DEFENSE = _V6 | {
    "attack_interval": 4,
    "cycle_interval": 5,
    "severity_cost": 1.0,
    "breach_severity": 8,
}
_ERRING = _DEFENSE | {
    "breach_severity": 12,
    "breach_cost": 100.0,  # All that an episode could earn, so a breached one ends below 0.
    "miss_rate": 0.1,
    "false_alarm_rate": 0.05,
    "look_cost": 0.1,
    "change_cost": 0.2,
    "attack_budget": 1,
}

# Each stands at the place of its level, but for the last two, which share the one before.
TASKS = (
    Task("Platoon-v0", "PlatoonJoin-v0", "Admit ten vehicles to a platoon", -0.47, {}),
    Task("Platoon-v1", "PlatoonDanger-v0", "Admit all but two dangerous vehicles", -0.55, {}),
    Task("Platoon-v2", "PlatoonValue-v0", "Admit the most valuable vehicles first", 1.7, {}),
    Task(
        "Platoon-v3",
        "PlatoonAttack-v0",
        "Keep a platoon while its vehicles are attacked",
        -0.28,
        _V3 | {"values": None, "probs": None},
    ),
    Task("Platoon-v4", "PlatoonCycling-v0", "Attacks, and vehicles come and go", -0.28, _V4),
    Task("Platoon-v5", "PlatoonMonitoring-v0", "Attacks show only when monitored", -0.78, _V5),
    Task("Platoon-v6", "PlatoonVulnerabilities-v0", "Several vulnerabilities a vehicle", 58, _V6),
    Task("PlatoonDefense-v0", None, "Find and expel compromised vehicles in time", 38, _DEFENSE),
    Task("PlatoonDefense-v1", None, "The same, with the harm hidden from policies", 38, _DEFENSE),
    Task("PlatoonDefense-v2", None, "Detectors err, and a breach has a price", 36, _ERRING),
)
GAME_IDS = tuple(task.id for task in TASKS[ATTACK:])
LEVELS = {task.id: min(place, DEFENSE) for place, task in enumerate(TASKS)}
_HIDING_HARM = ("PlatoonDefense-v1", "PlatoonDefense-v2")
_TASKS_BY_ID = {id: task for task in TASKS for id in (task.id, task.alias) if id}


@dataclass(frozen=True)
class PlatoonSettings:
    """A checked task. `config` has every setting, and is valid as an `env_config`."""

    id: str
    config: dict[str, Any]
    rules: Rules

    @property
    def num_vehicles(self) -> int:
        return self.rules.vehicles

    @property
    def episode_length(self) -> int:
        return self.rules.episode_length

    @property
    def action_count(self) -> int:
        """The size of the defender's action space."""
        return 1 + self.num_vehicles * (2 if self.rules.level == DEFENSE else 1)

    def require_attacker(self) -> None:
        if self.id not in GAME_IDS:
            raise UsageError(f"{self.id} has no attacker. Use one of {', '.join(GAME_IDS)}.")


def is_task(id: object) -> bool:
    """Whether this is one of the platoon's own ids or second names."""
    return isinstance(id, str) and id in _TASKS_BY_ID


def platoon_settings(
    id: str, env_config: Mapping[str, Any] | None = None, **settings: Any
) -> PlatoonSettings:
    """Fill in the defaults of `id`. A keyword wins over the same key of `env_config`."""
    if id not in _TASKS_BY_ID:
        raise unknown_name("platoon env", id, _TASKS_BY_ID)
    task = _TASKS_BY_ID[id]
    level = LEVELS[task.id]
    config = merge_settings(task.defaults, env_config, settings)
    _check_instance(config, size_given="num_vehicles" in {**(env_config or {}), **settings})
    _check_numbers(config, level)
    return PlatoonSettings(task.id, config, _rules(task.id, config))


def _check_instance(config: dict[str, Any], size_given: bool) -> None:
    """Platoon-v3 can start every episode from given values and probabilities."""
    for name, low, high in ("values", -10, 0), ("probs", 0, 1):
        given = config.get(name)
        if given is None:
            continue
        given = given.tolist() if isinstance(given, np.ndarray) else given
        if not isinstance(given, list | tuple):
            raise UsageError(
                f"{name} must be a list with a number for each vehicle, not {given!r}."
            )
        config[name] = [real_number(f"Each of {name}", number, low, high) for number in given]
        if size_given and len(given) != config["num_vehicles"]:
            raise UsageError(
                f"{name} has {len(given)} numbers, but there are {config['num_vehicles']} vehicles."
            )
        config["num_vehicles"], size_given = len(given), True


def _check_numbers(config: dict[str, Any], level: int) -> None:
    def check(name: str, low: int, high: Any) -> None:
        if name in config:
            config[name] = whole_number(name, config[name], low, high)

    check("num_vehicles", 1, MAX_VEHICLES)
    check("steps_before_truncation", int(level >= VULNERABILITIES), MAX_STEPS)
    check("attack_interval", 1, MAX_STEPS)
    check("cycle_interval", 1, MAX_STEPS)
    check("cycle_num", 0, config.get("num_vehicles"))
    check("num_vulns_max", 1, MAX_VULNERABILITIES)
    check("num_vulns_min", 0, config.get("num_vulns_max"))
    check("breach_severity", 1, MAX_STEPS)
    check("attack_budget", 1, config.get("num_vehicles"))
    for name in config:
        if name.endswith(("_cost", "_rate")):
            most = 1 if name.endswith("_rate") else math.inf
            config[name] = real_number(name, config[name], 0, most)


def _rules(id: str, config: Mapping[str, Any]) -> Rules:
    level = LEVELS[id]
    vehicles, slots = config.get("num_vehicles", 10), config.get("num_vulns_max", 1)
    if level < ATTACK:
        episode_length = _FIXED_EPISODE_LENGTHS[level]
    else:
        episode_length = config["steps_before_truncation"] + (level < VULNERABILITIES)
    blocks = observation_blocks(level, vehicles, slots, errs="miss_rate" in config)
    *starts, size = itertools.accumulate(blocks.values(), initial=0)
    start_of = dict(zip(blocks, starts, strict=True))
    return Rules(
        level=level,
        vehicles=vehicles,
        slots=slots,
        kept_slots=config.get("num_vulns_min", 1),
        episode_length=episode_length,
        attack_interval=config.get("attack_interval", int(level >= ATTACK)),
        cycle_interval=config.get("cycle_interval", 0),
        cycle_num=config.get("cycle_num", 0),
        severity_cost=config.get("severity_cost", 0.0),
        breach_severity=config.get("breach_severity", 0),
        members_at=start_of["members"],
        values_at=start_of.get("values", -1),
        seen_at=start_of.get("seen", -1),
        modes_at=start_of.get("modes", -1),
        doubt_at=start_of.get("doubt", -1),
        clock_at=start_of.get("clock", -1),
        observation_size=size,
        hides_harm=id in _HIDING_HARM,
        alarms_at=start_of.get("alarms", -1),
        **{
            name: config.get(name, x)
            for name, x in Rules._field_defaults.items()
            if name in _ERRING
        },
    )
