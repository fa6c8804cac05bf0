"""What each player sees and may do, for a batch of platoons."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete, MultiDiscrete

from gymport.common.errors import UsageError
from gymport.common.sides import ROLES

from .layout import (
    DANGER,
    DEFENSE,
    JOIN,
    MAX_ALARMS,
    MAX_SEVERITY,
    VULNERABILITIES,
    Rules,
    State,
    blocks_of,
    defender_blocks,
)
from .settings import PlatoonSettings

DEFENDER, ATTACKER = AGENTS = ROLES


def defender_space(rules: Rules) -> Box:
    if rules.level == DEFENSE:
        high = np.ones(rules.observation_size, np.float32)
        defender_blocks(rules, high).values[:] = MAX_SEVERITY
        if rules.alarms_at >= 0:
            high[rules.alarms_at : rules.clock_at] = MAX_ALARMS
        return Box(np.zeros_like(high), high)
    low, top = {JOIN: (0, 1), DANGER: (-10, 1)}.get(rules.level, (-10, 10))
    return Box(low, top, (rules.observation_size,), np.float32)


def attacker_space(rules: Rules) -> Box:
    slots = rules.vehicles * rules.slots
    low = np.zeros(rules.vehicles + 2 * slots + 2, np.float32)
    high = np.ones_like(low)
    values = slice(rules.vehicles, rules.vehicles + slots)
    low[values], high[values] = (0, MAX_SEVERITY) if rules.level >= VULNERABILITIES else (-10, 0)
    return Box(low, high)


def observation_spaces(rules: Rules) -> dict[str, Any]:
    return {DEFENDER: defender_space(rules), ATTACKER: attacker_space(rules)}


def action_spaces(settings: PlatoonSettings) -> dict[str, Any]:
    vehicles, budget = settings.num_vehicles, settings.rules.attack_budget
    targets = Discrete(vehicles) if budget == 1 else MultiDiscrete([vehicles] * budget)
    return {DEFENDER: Discrete(settings.action_count), ATTACKER: targets}


def named_view(rules: Rules, agent: str, observation: Any) -> dict[str, Any]:
    """The blocks of one agent's observation by name, with a row for each vehicle."""
    vehicles, values = rules.vehicles, rules.vehicles * rules.slots
    attackers = {"members": vehicles, "values": values, "seen": values, "clock": 2}
    sizes = blocks_of(rules) if agent == DEFENDER else attackers
    *starts, size = np.cumsum(list(sizes.values()))
    if np.shape(observation) != (size,):
        raise UsageError(
            f"The {agent}'s observation has {size} values here, not the shape "
            f"{np.shape(observation)}. A game that changes it needs a view method of its own."
        )
    view: dict[str, Any] = dict(zip(sizes, np.split(np.asarray(observation), starts), strict=True))
    view["members"] = view["members"] == 1
    if "seen" in view:
        view["probs"] = view.pop("seen")
    if rules.level >= VULNERABILITIES:
        view["severities"] = view.pop("values").reshape(vehicles, -1)
        view["probs"] = view["probs"].reshape(vehicles, -1)
    if "clock" in view:
        attack_due, time = view.pop("clock").tolist()
        view |= {"attack_due": attack_due == 1, "time": time}
    return view


def state_space(rules: Rules) -> Box:
    attacker = attacker_space(rules)
    high = np.append(defender_space(rules).high[_private_columns(rules)], np.float32(1))
    high = high if rules.level == DEFENSE else np.ones_like(high)
    return Box(np.append(attacker.low, np.zeros_like(high)), np.append(attacker.high, high))


def attacker_observations(rules: Rules, state: State) -> np.ndarray:
    """Members, values, true probabilities, whether this step attacks, and the time gone."""
    public = state.known[:, rules.members_at : rules.seen_at]
    clock = np.empty((len(public), 2), np.float32)
    clock[:, 0] = _attacks(rules, state)
    clock[:, 1] = np.minimum(state.steps / rules.episode_length, 1)
    return np.concatenate((public, state.probs, clock), axis=1)


def full_states(rules: Rules, state: State) -> np.ndarray:
    """The attacker's observation, what the defender alone knows, and whether this step monitors."""
    private = state.known[:, _private_columns(rules)]
    monitors = state.steps[:, None] % 2 * (rules.modes_at >= 0)
    parts = attacker_observations(rules, state), private, monitors
    return np.concatenate(parts, axis=1, dtype=np.float32)


def action_masks(settings: PlatoonSettings, state: State) -> dict[str, np.ndarray]:
    """Between attacks every target is ignored, so only the first is offered."""
    targets = np.repeat(_attacks(settings.rules, state)[:, None], settings.num_vehicles, axis=1)
    targets[:, 0] = True
    if settings.rules.attack_budget > 1:
        targets = np.tile(targets, settings.rules.attack_budget)
    return {DEFENDER: np.ones((len(targets), settings.action_count), bool), ATTACKER: targets}


def _attacks(rules: Rules, state: State) -> np.ndarray:
    return state.steps % rules.attack_interval == 0


def _private_columns(rules: Rules) -> np.ndarray:
    """The probabilities as last seen, and the doubt and alarms of PlatoonDefense."""
    blocks = rules.slots + (rules.doubt_at >= 0) + (rules.alarms_at >= 0)
    return rules.seen_at + np.arange(rules.vehicles * blocks)
