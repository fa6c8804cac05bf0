"""One game of any API, played from a reset to its end, with each side's return and the measures."""

import math
from collections import Counter
from collections.abc import Mapping
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from gymport.common.briefing import layers
from gymport.common.errors import UsageError
from gymport.common.policy import MEASURES, mask_in
from gymport.envs.platoon.env import PlatoonEnv
from gymport.envs.platoon.game import PlatoonGame

# An episode that runs this long without a limit is taken to have no end.
ENDLESS = 10_000


class Turn(NamedTuple):
    """What an agent has to go by for its next move, in the order of `Player.act`."""

    observation: Any
    mask: Any
    info: Mapping[str, Any]
    reward: float


class Match:
    """`turns` has the agents that must move now, and is empty once the episode is over.

    A side's return is the mean of its agents'. `length` is the most moves that any agent has made.
    """

    def __init__(self, game: Any, sides: Mapping[str, list[Any]], limit: int | None) -> None:
        self.game, self._sides, self._limit = game, sides, limit
        self._roles = {agent: role for role, team in sides.items() for agent in team}
        self.platoon = next((one for one in layers(game) if isinstance(one, PlatoonEnv)), None)
        self._endless = max(ENDLESS, self.platoon.settings.episode_length if self.platoon else 0)

    def reset(self, seed: int | None) -> None:
        self.returns = dict.fromkeys(self._sides, 0.0)
        self.measures: dict[str, float] = {}
        self.turns: dict[Any, Turn] = {}
        self.last_seen: dict[Any, Any] = {}
        self.truncated: set[Any] = set()
        self._moves: Counter[Any] = Counter()
        self._begin(seed)

    def step(self, moves: dict[Any, Any]) -> None:
        self._moves.update(moves.keys())
        self._advance(moves)
        made = max((self._moves[agent] for agent in self.turns), default=0)
        if self._limit is not None and made >= self._limit:
            self._cut()
        elif self._limit is None and made > self._endless:
            raise UsageError(
                f"An episode has not ended after {self._endless:,} steps. Give the game a limit, "
                "as with --env max_episode_steps=25."
            )

    @property
    def length(self) -> int:
        return max(self._moves.values(), default=0)

    def _begin(self, seed: int | None) -> None:
        raise NotImplementedError

    def _advance(self, moves: dict[Any, Any]) -> None:
        raise NotImplementedError

    def _cut(self) -> None:
        self.truncated |= self._roles.keys()
        self.turns = {}

    def _pay(self, agent: Any, reward: Any) -> float:
        if agent not in self._roles:
            raise UsageError(f"{agent!r} is on neither side. List it in possible_agents.")
        if not math.isfinite(paid := float(np.asarray(reward).item())):
            raise UsageError(f"The game gave {agent!r} a reward of {paid}.")
        role = self._roles[agent]
        self.returns[role] += paid / len(self._sides[role])
        return paid

    def _note_measures(self, *infos: Any) -> None:
        found: dict[str, float] = {}
        for info in infos:
            reported = info.get(MEASURES, {}) if isinstance(info, Mapping) else {}
            if not isinstance(reported, Mapping):
                raise UsageError(f'info["{MEASURES}"] must be a dict of numbers, not {reported!r}.')
            for name, value in reported.items():
                if not isinstance(value, Real | np.bool_) or math.isinf(value):
                    raise UsageError(f"The measure {name} must be a finite number, not {value!r}.")
                if not math.isnan(value) and found.setdefault(str(name), float(value)) != value:
                    raise UsageError(f"Two agents report another {name}. Give each its own name.")
        self.measures |= found


class ParallelMatch(Match):
    """For PettingZoo's parallel API, and for a `PlatoonGame`, whose flags hold for both agents."""

    def _begin(self, seed: int | None) -> None:
        if isinstance(self.game, PlatoonGame):
            observations, infos = self.game.reset(seed)
        else:
            from gymport.adapters.pettingzoo.eras import reset_parallel

            observations, infos = reset_parallel(self.game, seed, None)
        self._show(getattr(self.game, "agents", self._roles), observations, {}, infos)

    def _advance(self, moves: dict[Any, Any]) -> None:
        observations, rewards, terminated, truncated, infos = self.game.step(moves)
        if isinstance(self.game, PlatoonGame):
            terminated, truncated = (dict.fromkeys(moves, x) for x in (terminated, truncated))
        self.truncated |= {one for one in truncated if truncated[one] and not terminated.get(one)}
        # Some games leave those who have finished in their list.
        listed = getattr(self.game, "agents", self._roles)
        playing = [one for one in listed if not (terminated.get(one) or truncated.get(one))]
        paid = {agent: self._pay(agent, reward) for agent, reward in rewards.items()}
        self._show(playing, observations, paid, infos)

    def _show(self, playing: Any, observations: Any, rewards: Any, infos: Any) -> None:
        self._note_measures(*infos.values())
        self.last_seen.update(observations)
        self.turns = {}
        for agent in playing:
            seen, info = self.last_seen[agent], infos.get(agent, {})
            self.turns[agent] = Turn(seen, mask_in(seen, info), info, rewards.get(agent, 0.0))


class TurnMatch(Match):
    """For PettingZoo's AEC API."""

    def _begin(self, seed: int | None) -> None:
        self.game.reset(seed=seed)
        self._await_turn()

    def _advance(self, moves: dict[Any, Any]) -> None:
        self.game.step(*moves.values())
        self._await_turn()

    def _await_turn(self) -> None:
        self.turns = {}
        while self.game.agents and not self.turns:
            agent = self.game.agent_selection
            seen, reward, terminated, truncated, info = self.game.last()
            self.last_seen[agent], paid = seen, self._pay(agent, reward)
            self._note_measures(info)
            if truncated and not terminated:
                self.truncated.add(agent)
            if terminated or truncated:
                self.game.step(None)
            else:
                self.turns = {agent: Turn(seen, mask_in(seen, info), info, paid)}

    def _cut(self) -> None:
        for agent in self.game.agents:  # The others would be paid only when their turn came.
            if agent not in self.turns:
                self._pay(agent, self.game._cumulative_rewards[agent])
                self._note_measures(self.game.infos[agent])
        super()._cut()
