"""One player's side of a PettingZoo game, as a Gymnasium env."""

import copy
import functools
import weakref
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from pettingzoo import AECEnv, ParallelEnv

from gymport.common.briefing import Briefing
from gymport.common.errors import UsageError, unknown_name
from gymport.common.names import find_policy
from gymport.common.policy import Policy, flat_mask, mask_in
from gymport.envs.base import checked_move

from . import platoon
from .eras import reset_parallel
from .opponents import UNIFORM, Opponent

__all__ = ["Seat", "seat"]

Info = dict[str, Any]
Outcome = tuple[Any, float, bool, bool, Info]

# The game gets the seed itself, and the opponents must not repeat its draws.
_OPPONENT_STREAM = (0x5EA7,)
# By the id of a game, the seat that reset it last.
_OCCUPANTS: "weakref.WeakValueDictionary[int, Seat]" = weakref.WeakValueDictionary()


class Seat(gymnasium.Env):
    """What `seat` returns. The episode ends when it does for `agent`."""

    def __init__(self, game: Any, agent: Any, opponent: Any = UNIFORM) -> None:
        # A game that makes up its agents as it goes has no such list.
        agents = getattr(game, "possible_agents", [agent])
        if agent not in agents:
            raise unknown_name("agent", agent, map(str, agents))
        self.game, self.agent = game, agent
        self.observation_space = game.observation_space(agent)
        self.action_space = game.action_space(agent)
        self.metadata = {"render_modes": [], **game.metadata}
        self._given_opponent = opponent
        self._opponents: dict[Any, Opponent] = {}
        for other in agents:
            if other != agent:
                self._add_opponent(other)
        self._listed = set(self._opponents)
        self._opponent_rng = np.random.default_rng()
        self._latest: tuple[Any, Info] | None = None
        self._running = False

    @property
    def render_mode(self) -> str | None:
        return getattr(self.game, "render_mode", None)

    @render_mode.setter
    def render_mode(self, mode: str | None) -> None:
        self.game.unwrapped.render_mode = mode

    @property
    def settings(self) -> Any:
        """The platoon game's settings, from which scripted policies are built."""
        return self.game.unwrapped.settings

    @property
    def opponents(self) -> dict[Any, Policy]:
        """The policy in each other seat, for this episode."""
        return {other: opponent.player.policy for other, opponent in self._opponents.items()}

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        seed = int(seed) if isinstance(seed, np.integer) else seed
        super().reset(seed=seed)
        if seed is not None:
            stream = np.random.SeedSequence(seed, spawn_key=_OPPONENT_STREAM)
            self._opponent_rng = np.random.default_rng(stream)
        for other in self._opponents.keys() - self._listed:
            self._opponents.pop(other).finish()
        for opponent in self._opponents.values():
            opponent.reset(self._opponent_rng)
        _OCCUPANTS[id(self.game.unwrapped)] = self
        observation, self._early_reward, terminated, truncated, info = self._begin(seed, options)
        if terminated or truncated:
            raise self._never_moves()
        self._latest, self._running = (observation, info), True
        return observation, dict(info)

    def step(self, action: Any) -> Outcome:
        if not self._running:
            raise ResetNeeded("No episode is running. Call reset() before step().")
        if _OCCUPANTS.get(id(self.game.unwrapped), self) is not self:
            raise UsageError(
                "Another seat has reset this game in mid-episode. Make a game for each seat, "
                'or give an id, as in seat("Platoon-v6", agent).'
            )
        # Before the opponents move, so that a refused action costs them no draw.
        action = checked_move(action, self.action_space)
        observation, reward, terminated, truncated, info = self._advance(action)
        # reset() has no place for what was earned before the first move.
        reward, self._early_reward = reward + self._early_reward, 0.0
        self._latest, self._running = (observation, info), not (terminated or truncated)
        if not self._running:
            for opponent in self._opponents.values():
                opponent.finish()
        return observation, float(reward), bool(terminated), bool(truncated), dict(info)

    def action_masks(self) -> np.ndarray | None:
        """The allowed actions as booleans, with the parts of a composite action end to end.

        It is None if the game has no masks and its actions aren't Discrete.
        """
        if self._latest is None:
            raise ResetNeeded("Call reset() before action_masks().")
        mask = mask_in(*self._latest)
        if mask is not None:
            return flat_mask(self.action_space, mask)
        space = self.action_space
        return np.ones(space.n, bool) if isinstance(space, gymnasium.spaces.Discrete) else None

    def render(self) -> Any:
        return self.game.render()

    def close(self) -> None:
        self.game.close()

    def _add_opponent(self, other: Any) -> None:
        # A policy may have a memory, which two players must not share.
        given = copy.deepcopy(self._given_opponent) if self._opponents else self._given_opponent
        find = functools.partial(find_policy, env=self.game, role=other)
        self._opponents[other] = Opponent(
            given, self.game.action_space(other), find, Briefing.of(self.game, other)
        )

    def _move_of(self, other: Any, observation: Any, info: Info, reward: float) -> Any:
        if other not in self._opponents:
            self._add_opponent(other)
            self._opponents[other].reset(self._opponent_rng)
        mask = mask_in(observation, info)
        move = self._opponents[other].player.act(observation, mask, info, reward)
        try:
            return checked_move(move, self.game.action_space(other))
        except UsageError as error:
            raise UsageError(
                f"The opponent that plays {other!r} made a bad move. {error}"
            ) from None

    def _never_moves(self) -> UsageError:
        return UsageError(f"{self.agent!r} has no first move in this episode. Take another seat.")

    def _last_seen(self) -> Any:
        """For an agent that the game has dropped without a last observation."""
        return None if self._latest is None else self._latest[0]

    def _begin(self, seed: int | None, options: Info | None) -> Outcome:
        """Reset the game, and play until the agent has its first move."""
        raise NotImplementedError

    def _advance(self, action: Any) -> Outcome:
        raise NotImplementedError


class _ParallelSeat(Seat):
    def _begin(self, seed: int | None, options: Info | None) -> Outcome:
        self._observations, self._infos = reset_parallel(self.game, seed, options)
        self._rewards: dict[Any, float] = {}
        earned = 0.0
        while self.agent not in self.game.agents:
            if not self.game.agents:
                raise self._never_moves()
            self._play_round(None)
            earned += self._rewards.get(self.agent, 0.0)
        observation, info, _ = self._view_of(self.agent)
        return observation, earned, False, False, info

    def _advance(self, action: Any) -> Outcome:
        terminated, truncated = self._play_round(action)
        self._observations = {self.agent: self._last_seen(), **self._observations}
        observation, info, reward = self._view_of(self.agent)
        has_left = self.agent not in self.game.agents and not truncated
        return observation, reward, terminated or has_left, truncated, info

    def _play_round(self, action: Any) -> tuple[bool, bool]:
        moves = {
            one: action if one == self.agent else self._move_of(one, *self._view_of(one))
            for one in self.game.agents
        }
        self._observations, self._rewards, *flags, self._infos = self.game.step(moves)
        terminated, truncated = (by_agent.get(self.agent, False) for by_agent in flags)
        return terminated, truncated

    def _view_of(self, agent: Any) -> tuple[Any, Info, float]:
        return self._observations[agent], self._infos.get(agent, {}), self._rewards.get(agent, 0.0)


class _TurnSeat(Seat):
    def _begin(self, seed: int | None, options: Info | None) -> Outcome:
        self.game.reset(seed=seed, options=options)
        return self._await_turn(has_joined=False)

    def _advance(self, action: Any) -> Outcome:
        self.game.step(action)
        return self._await_turn(has_joined=True)

    def _await_turn(self, has_joined: bool) -> Outcome:
        game = self.game
        while self.agent in game.agents or (game.agents and not has_joined):
            if (other := game.agent_selection) == self.agent:
                return game.last()
            observation, reward, terminated, truncated, info = game.last()
            is_out = terminated or truncated
            game.step(None if is_out else self._move_of(other, observation, info, reward))
        return self._last_seen(), 0.0, True, False, {}


def seat(game: Any, agent: Any, opponent: Any = UNIFORM, **arguments: Any) -> Seat:
    """`agent`'s side of a parallel or AEC game, or of the platoon game with this id.

    `opponent` plays every other side. It is "uniform", a callable policy, any name or path that
    `find_policy` takes, or a mix given as `[(opponent, weight), ...]`.
    `reset(seed=)` seeds it, and it is reset before each episode.
    With an id, `arguments` go to `platoon.parallel_env`.
    """
    if isinstance(game, str):
        game = platoon.parallel_env(game, **arguments)
    elif arguments:
        raise UsageError(f"The game is already made. Give {', '.join(arguments)} when making it.")
    if isinstance(game, AECEnv):
        return _TurnSeat(game, agent, opponent)
    if isinstance(game, ParallelEnv):
        return _ParallelSeat(game, agent, opponent)
    raise UsageError(f"A seat needs a PettingZoo game or a platoon id, not {game!r}.")
