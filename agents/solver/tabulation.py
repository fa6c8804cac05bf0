"""Turns any policy into a table of its chances, by asking it in every state that it can meet."""

import functools
import inspect

import numpy as np

from gymport.common.errors import UsageError
from gymport.common.policy import Player, Policy
from gymport.envs.base import checked_action
from gymport.envs.platoon.game import PlatoonGame
from gymport.envs.platoon.views import ATTACKER, DEFENDER

from ..games.opening import briefing_of
from ..progress import progress_bar
from ..scripted.platoon_policies import RandomChoice
from .instance import Instance
from .policy import TablePolicy

# Steps of real play in which a policy has to behave as its table says.
_TRIAL_STEPS = 2000


class _Witness:
    """Asks a policy for the chance of each of its moves."""

    def __init__(self, policy: Policy, instance: Instance, role: str) -> None:
        self._count = instance.action_counts[role]
        self.declares = hasattr(policy, "probabilities")
        self._asked = getattr(policy, "probabilities", policy)
        self.takes_step = self.declares and "step" in inspect.signature(self._asked).parameters
        self._player = Player(self._asked, briefing_of(instance.settings, role))

    def chances(self, observation: np.ndarray, step: int) -> np.ndarray:
        if self.takes_step:
            self._player.policy = functools.partial(self._asked, step=step)
        mask = np.ones(self._count, np.int8)
        answer = self._player.act(observation.copy(), mask, {"action_mask": mask})
        if not self.declares:
            return np.arange(self._count) == checked_action(answer, self._count)
        chances = np.asarray(answer, float)
        fits = chances.shape == (self._count,) and (chances >= 0).all()
        if not fits or abs(chances.sum() - 1) > 1e-5:
            raise UsageError(
                f"probabilities() must give {self._count} chances that add up to 1, not {chances}."
            )
        return chances / chances.sum()


def tabulate(instance: Instance, policy: Policy, role: str, progress: bool) -> np.ndarray:
    """By step, state and move. A state that the policy never meets has a row of zeros."""
    if not callable(policy):
        raise UsageError(
            f"A policy is a callable, not {policy!r}. "
            "gymport.agents.lookup.find_policy turns a name or path into one."
        )
    if isinstance(policy, TablePolicy):
        policy.check_fits(instance.settings, role)
        return policy.table
    count = instance.action_counts[role]
    if isinstance(policy, RandomChoice):
        return np.broadcast_to(1 / count, (instance.steps, instance.size, count))
    Player(policy).reset(0)
    table = _ask_everywhere(instance, _Witness(policy, instance, role), role, progress)
    _check_in_play(instance, policy, role, table)
    return table


def _ask_everywhere(instance: Instance, witness: _Witness, role: str, progress: bool) -> np.ndarray:
    table = np.zeros((instance.steps, instance.size, instance.action_counts[role]))
    # The defender's observation holds no time, so its answers hold for later steps too.
    timeless = role == DEFENDER and not witness.takes_step
    states = np.array([instance.start])
    for step in progress_bar(progress, "step", range(instance.steps)):
        if timeless and step:
            table[step] = table[step - 1]
        new = states[~table[step, states].any(1)]
        for state, observation in zip(new, instance.observations(role, new, step), strict=True):
            table[step, state] = witness.chances(observation, step)
        moves = {one: np.ones((len(states), n), bool) for one, n in instance.action_counts.items()}
        moves[role] = table[step, states] > 0
        states = instance.successors(states, moves[DEFENDER], moves[ATTACKER])
    return table


def _check_in_play(instance: Instance, policy: Policy, role: str, table: np.ndarray) -> None:
    game = PlatoonGame(instance.settings.id, instance.settings.config)
    player, rng = Player(policy, briefing_of(instance.settings, role)), np.random.default_rng(0)
    witness = _Witness(policy, instance, role)
    for seed in range(max(2, _TRIAL_STEPS // instance.steps)):
        observations, infos = game.reset(seed)
        player.reset(seed)
        rewards = {role: 0.0}
        for step in range(instance.steps):
            seen, info = observations[role], infos[role]
            expected = table[step, instance.state_of(role, seen)]
            holds = not witness.declares or np.allclose(
                witness.chances(seen, step), expected, 0, 1e-6
            )
            moves = {one: int(rng.integers(n)) for one, n in instance.action_counts.items()}
            move = player.act(seen, info["action_mask"], info, rewards[role])
            moves[role] = checked_action(move, len(expected))
            if not holds or expected[moves[role]] == 0:
                raise UsageError(
                    f"This {role} acts differently on the same observation, so it randomises or "
                    "has a memory. Its exploitability needs a method probabilities(observation), "
                    "or probabilities(observation, step), that gives the chance of each move."
                )
            observations, rewards, *_, infos = game.step(moves)
