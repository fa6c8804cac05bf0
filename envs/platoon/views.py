"""What each player sees and may do, for a batch of platoons."""

import numpy as np
from gymnasium.spaces import Box, Discrete

from .layout import (
    DANGER,
    DEFENSE,
    JOIN,
    MAX_SEVERITY,
    VULNERABILITIES,
    Rules,
    State,
    defender_blocks,
)
from .settings import PlatoonSettings

DEFENDER, ATTACKER = AGENTS = ("defender", "attacker")


def defender_space(rules: Rules) -> Box:
    if rules.level == DEFENSE:
        high = np.ones(rules.observation_size, np.float32)
        defender_blocks(rules, high).values[:] = MAX_SEVERITY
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


def observation_spaces(rules: Rules) -> dict[str, Box]:
    return {DEFENDER: defender_space(rules), ATTACKER: attacker_space(rules)}


def action_spaces(settings: PlatoonSettings) -> dict[str, Discrete]:
    return {DEFENDER: Discrete(settings.action_count), ATTACKER: Discrete(settings.num_vehicles)}


def state_space(rules: Rules) -> Box:
    attacker = attacker_space(rules)
    high = np.ones(_private_columns(rules).size + 1, np.float32)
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
    return {DEFENDER: np.ones((len(targets), settings.action_count), bool), ATTACKER: targets}


def _attacks(rules: Rules, state: State) -> np.ndarray:
    return state.steps % rules.attack_interval == 0


def _private_columns(rules: Rules) -> np.ndarray:
    """The probabilities as last seen, and the doubt that follows them in PlatoonDefense."""
    blocks = rules.slots + (rules.doubt_at >= 0)
    return rules.seen_at + np.arange(rules.vehicles * blocks)
