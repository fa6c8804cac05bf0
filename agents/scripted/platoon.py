"""Scripted platoon defenders and attackers. Each sees its own observation and nothing else."""

import functools
from collections.abc import Callable
from typing import Any

from gymport.common.arguments import one_of
from gymport.common.briefing import layers
from gymport.common.errors import UsageError
from gymport.common.policy import Policy
from gymport.envs.platoon.layout import (
    ATTACK,
    DEFENSE,
    JOIN,
    MONITORING,
    VULNERABILITIES,
)
from gymport.envs.platoon.settings import LEVELS, PlatoonSettings

from .platoon_listener import Listener
from .platoon_policies import (
    AdmitAll,
    AdmitMonitored,
    AdmitMonitoredTimed,
    AdmitSafe,
    AdmitWorthwhile,
    Greedy,
    Noop,
    Patrol,
    PatrolInTurns,
    RandomChoice,
    SoftGreedy,
    WaryPatrol,
)

__all__ = ["ATTACKERS", "DEFENDERS", "names_for", "settings_of"]


def settings_of(env: Any) -> PlatoonSettings:
    """From a platoon env, game or seat, however it is wrapped, or from the settings themselves."""
    for layer in layers(env):
        settings = getattr(layer, "__dict__", {}).get("settings", layer)
        if isinstance(settings, PlatoonSettings):
            return settings
    raise UsageError(f"The scripted platoon policies need a platoon env, not {env}.")


def is_platoon(env: Any) -> bool:
    """Whether this is a platoon env, game or seat, or the settings of one."""
    try:
        settings_of(env)
    except UsageError:
        return False
    return True


class Factory:
    """Builds a policy for an env, if the policy makes sense there."""

    def __init__(
        self, name: str, build: Callable[..., Policy], levels: Any, **options: Any
    ) -> None:
        self.name = name
        self.ids = tuple(id for id, level in LEVELS.items() if level in levels)
        self._build = functools.partial(build, **options)

    def __call__(self, env: Any) -> Policy:
        settings = settings_of(env)
        if settings.id not in self.ids:
            raise UsageError(f"{self.name!r} plays {', '.join(self.ids)}, not {settings.id}.")
        return self._build(settings)


def _patrol(settings: PlatoonSettings) -> Policy:
    if settings.rules.alarms_at >= 0:
        return WaryPatrol(settings)
    return Patrol(settings) if settings.rules.level == DEFENSE else PatrolInTurns(settings)


_ALL, _GAMES = range(JOIN, DEFENSE + 1), range(ATTACK, DEFENSE + 1)
_WITH_SEVERITIES = (VULNERABILITIES, DEFENSE)

DEFENDERS = {
    factory.name: factory
    for factory in (
        Factory("admit-all", AdmitAll, _ALL),
        Factory("admit-safe", AdmitSafe, _WITH_SEVERITIES),
        Factory("monitor-strict", AdmitMonitored, _WITH_SEVERITIES, tolerance=0.0),
        Factory("monitor-tolerant", AdmitMonitored, _WITH_SEVERITIES, tolerance=0.1),
        Factory("monitor-timed", AdmitMonitoredTimed, [VULNERABILITIES], tolerance=4.0),
        Factory("admit-worthwhile", AdmitWorthwhile, [*range(MONITORING + 1), DEFENSE]),
        Factory("patrol", _patrol, [MONITORING, DEFENSE]),
        Factory("listener", Listener, [DEFENSE]),
        Factory("noop", Noop, _ALL),
        Factory("random", RandomChoice, _ALL, attacks=False),
    )
}
ATTACKERS = {
    factory.name: factory
    for factory in (
        Factory("uniform", RandomChoice, _GAMES, attacks=True),
        Factory("greedy", Greedy, _GAMES),
        Factory("soft-greedy", SoftGreedy, _GAMES),
        Factory("random", RandomChoice, _GAMES, attacks=True),
    )
}


def names_for(env: Any, role: str = "defender") -> list[str]:
    """The scripted policies that can play `role` in this env."""
    tables = {"defender": DEFENDERS, "attacker": ATTACKERS}
    table, id = tables[one_of("role", role, tables)], settings_of(env).id
    return [name for name, factory in table.items() if id in factory.ids]
