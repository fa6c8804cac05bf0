"""Platoon-v3 with fixed values and probabilities, as a finite game.

A state is a set of members and a fate for each vehicle. Its number is `members * 3**N + fates`,
with a binary digit of `members` and a ternary digit of `fates` for each vehicle, the first lowest.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from gymport.common.arguments import whole_number
from gymport.common.errors import UsageError
from gymport.envs.platoon import views
from gymport.envs.platoon.game import PlatoonGame
from gymport.envs.platoon.layout import ATTACK, attacker_blocks, defender_blocks, new_state
from gymport.envs.platoon.settings import PlatoonSettings, platoon_settings

SOLVABLE_ID = "Platoon-v3"
MAX_STATES = 3_000_000
# The first attack on a vehicle decides its fate for good.
UNTRIED, SAFE, COMPROMISED = range(3)


def check_solvable(settings: PlatoonSettings) -> None:
    settings.require_attacker()
    if settings.rules.level != ATTACK:
        raise UsageError(
            f"Only {SOLVABLE_ID} can be solved exactly: {settings.id} replaces vehicles at random. "
            "`gymport exploit` gives a lower bound on exploitability in any of the games."
        )
    vehicles, steps = settings.num_vehicles, settings.episode_length
    if (states := 6**vehicles * steps) > MAX_STATES:
        count = f"6^{vehicles} x {steps:,}" + (f" = {states:,}" if vehicles <= 30 else "")
        raise UsageError(
            f"This game has {count} states, and the solver takes at most {MAX_STATES:,}. "
            "Lower num_vehicles (6 fit at the default length) or steps_before_truncation."
        )


def draw_instance(id: str, env_config: Mapping[str, Any] | None, seed: int) -> "Instance":
    """Values and probabilities that the settings leave open are those of `reset(seed=seed)`."""
    settings = platoon_settings(id, env_config)
    check_solvable(settings)
    game = PlatoonGame(settings.id, settings.config)
    game.reset(whole_number("seed", seed, 0, 2**63))
    # The shortest decimals that give the same float32, so that they can be typed in again.
    fixed = {
        "values": [float(str(value)) for value in game.values],
        "probs": [float(str(prob)) for prob in game.probs],
    }
    return Instance(platoon_settings(id, settings.config, **fixed))


def same_game(first: PlatoonSettings, second: PlatoonSettings) -> bool:
    """Whether two settings fix the same vehicles, to the precision that the env keeps."""
    return first.rules == second.rules and all(
        np.array_equal(np.float32(first.config[name]), np.float32(second.config[name]))
        for name in ("values", "probs")
    )


def _digits(base: int, count: int) -> np.ndarray:
    return np.arange(base**count)[:, None] // base ** np.arange(count) % base


class Instance:
    def __init__(self, settings: PlatoonSettings) -> None:
        self.settings, self.steps = settings, settings.episode_length
        count = settings.num_vehicles
        self.size = 6**count
        self.action_counts = {views.DEFENDER: count + 1, views.ATTACKER: count}
        self._values = np.array(settings.config["values"], np.float32)
        self._probs = np.array(settings.config["probs"], np.float32)
        self._member_places = 2 ** np.arange(count) * 3**count
        self._fate_places = 3 ** np.arange(count)
        self._members = np.repeat(_digits(2, count), 3**count, axis=0)
        self._fates = np.tile(_digits(3, count), (2**count, 1))
        self.start = int(self._number(np.zeros(count), self._probs))

        # Where each move leads, by state and then by action or target.
        here = np.arange(self.size)[:, None]
        self._toggled = np.hstack([here, here + (1 - 2 * self._members) * self._member_places])
        untried = (self._fates == UNTRIED) * self._fate_places
        self._withstood, self._breached = here + SAFE * untried, here + COMPROMISED * untried

        harm = (self._members * (self._fates == COMPROMISED)) @ self._values.astype(float)
        self._rewards = (self._members.sum(1) - count + harm) / (100 * count)

    def payoffs(self, later: np.ndarray) -> np.ndarray:
        """The defender's expected return by state, action and target, given the value of each
        state one step later."""
        arriving = self._rewards + later
        withstood = arriving[self._withstood]
        return (withstood + self._probs * (arriving[self._breached] - withstood))[self._toggled]

    def successors(
        self, states: np.ndarray, actions: np.ndarray, targets: np.ndarray
    ) -> np.ndarray:
        """The states that can follow these, given a mask of each player's moves in each."""
        rows, action, target = np.nonzero(actions[:, :, None] & targets[:, None, :])
        attacked = self._toggled[states[rows], action], target
        return np.union1d(self._withstood[attacked], self._breached[attacked])

    def observations(self, role: str, states: np.ndarray, step: int) -> np.ndarray:
        rules, fates = self.settings.rules, self._fates[states]
        batch = new_state(rules, len(states))
        members, values, probs = defender_blocks(rules, batch.known)
        members[:], values[..., 0], batch.steps[:] = self._members[states], self._values, step
        probs[..., 0] = batch.probs[:] = np.where(fates == UNTRIED, self._probs, fates - SAFE)
        return batch.known if role == views.DEFENDER else views.attacker_observations(rules, batch)

    def state_of(self, role: str, observation: np.ndarray) -> int:
        return int(self.states_of(role, observation[None])[0])

    def states_of(self, role: str, observations: np.ndarray) -> np.ndarray:
        rules = self.settings.rules
        if observations.shape[1:] == (rules.observation_size + 2 * (role == views.ATTACKER),):
            blocks = (defender_blocks if role == views.DEFENDER else attacker_blocks)(
                rules, observations
            )
            members, values, probs = blocks.members, blocks.values[..., 0], blocks.probs[..., 0]
            possible = (probs == self._probs) | (probs == 0) | (probs == 1)
            if (possible & (values == self._values)).all():
                return self._number(members, probs)
        raise self.misfit(role)

    def misfit(self, role: str) -> UsageError:
        return UsageError(
            f"This policy plays only the {role} of the {SOLVABLE_ID} that was solved. "
            f"Make the game with the settings {self.settings.config}."
        )

    def _number(self, members: np.ndarray, probs: np.ndarray) -> np.ndarray:
        fates = SAFE * (probs == 0) + COMPROMISED * (probs == 1)
        return (members @ self._member_places + fates @ self._fate_places).astype(int)
