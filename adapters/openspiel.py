"""A small Platoon-v3 as an OpenSpiel game. Importing this registers it as `gymport_platoon`."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from gymport.common.errors import UsageError, require
from gymport.envs.platoon.game import PlatoonGame
from gymport.envs.platoon.settings import platoon_settings
from gymport.envs.platoon.views import AGENTS, ATTACKER, DEFENDER

require("pyspiel", "openspiel")

import pyspiel  # noqa: E402

__all__ = ["platoon_game", "to_openspiel_policy"]

ID = "Platoon-v3"
WITHSTOOD, COMPROMISED = range(2)
# OpenSpiel's parameters cannot be lists, and a comma would end one in a game string.
_DEFAULT_PARAMETERS = {"values": "-4.0;-3.0", "probs": "0.2;0.5", "steps_before_truncation": 2}
_GAME_TYPE = pyspiel.GameType(
    short_name="gymport_platoon",
    long_name="gymport's Platoon-v3",
    dynamics=pyspiel.GameType.Dynamics.SIMULTANEOUS,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.PERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.REWARDS,
    max_num_players=2,
    min_num_players=2,
    provides_information_state_string=True,
    provides_information_state_tensor=True,
    provides_observation_string=True,
    provides_observation_tensor=True,
    parameter_specification=_DEFAULT_PARAMETERS,
)


def platoon_game(env_config: Mapping[str, Any] | None = None, **settings: Any) -> Any:
    """The simultaneous game with these `values` and `probs`. Player 0 defends, and 1 attacks."""
    config = platoon_settings(ID, env_config, **settings).config
    if config["values"] is None or config["probs"] is None:
        raise UsageError("An OpenSpiel game needs fixed vehicles. Give their values and probs.")
    lists = {name: ";".join(map(repr, config[name])) for name in ("values", "probs")}
    return _Game(lists | {"steps_before_truncation": config["steps_before_truncation"]})


def to_openspiel_policy(game: Any, defender: Any, attacker: Any) -> Any:
    """Two policies with `probabilities(observation, step)`, as one OpenSpiel policy for `game`."""
    from open_spiel.python.policy import Policy

    class Pair(Policy):
        def action_probabilities(self, state: Any, player_id: int | None = None) -> Any:
            player = state.current_player() if player_id is None else player_id
            # A game that has been put in turns adds its own values in front.
            seen = np.array(state.observation_tensor(player), np.float32)[-size:]
            observation = seen if player else seen[:-2]
            step = round(float(seen[-1]) * length)
            return dict(enumerate((defender, attacker)[player].probabilities(observation, step)))

    rules = _Game(game.get_parameters().get("game", game.get_parameters())).settings.rules
    size, length = rules.observation_size + 2, rules.episode_length
    return Pair(game, [0, 1])


class _Game(pyspiel.Game):
    def __init__(self, parameters: Mapping[str, Any] | None = None) -> None:
        given = {name: (parameters or {}).get(name, x) for name, x in _DEFAULT_PARAMETERS.items()}
        lists = {
            name: list(map(float, str(given[name]).split(";"))) for name in ("values", "probs")
        }
        self.settings = platoon_settings(ID, given | lists)
        self.values, self.probs = (np.array(lists[x], np.float32) for x in ("values", "probs"))
        count, length = self.settings.num_vehicles, self.settings.episode_length
        # Each vehicle costs 1 outside, or its value if it is a compromised member.
        worst = length * float(np.maximum(1, -self.values).sum()) / (100 * count)
        info = pyspiel.GameInfo(
            num_distinct_actions=count + 1,
            max_chance_outcomes=2,
            num_players=2,
            min_utility=-worst,
            max_utility=worst,
            utility_sum=0.0,
            max_game_length=length,
        )
        super().__init__(_GAME_TYPE, info, given)
        self._game = PlatoonGame(ID, self.settings.config)
        self._game.reset(seed=0)
        self._steps: dict[Any, tuple[tuple[int, ...], float]] = {}

    def new_initial_state(self) -> "_State":
        return _State(self)

    def make_py_observer(self, kind: Any = None, parameters: Any = None) -> "_Observer":
        return _Observer(self, getattr(kind, "perfect_recall", False))

    def max_chance_nodes_in_history(self) -> int:
        return self.settings.episode_length

    def play(self, members: tuple[int, ...], probs: tuple[float, ...], action: int) -> Any:
        """The env's members and reward after a step. `probs` is what the attack has left."""
        if (key := (members, probs, action)) not in self._steps:
            # Only certain outcomes count, so the env's own attack can be made to change nothing.
            self._game.set_state(members, probs=np.equal(probs, 1), steps_done=0)
            reward = self._game.step({DEFENDER: action, ATTACKER: 0})[1][DEFENDER]
            self._steps[key] = tuple(map(int, self._game.members)), reward
        return self._steps[key]


class _State(pyspiel.State):
    """Both players move. If the target's fate is still open, chance then decides it."""

    def __init__(self, game: _Game) -> None:
        super().__init__(game)
        self.members, self.probs = (0,) * len(game.probs), tuple(game.probs.tolist())
        self.time, self.length = 0, game.settings.episode_length
        self.pending: tuple[int, int] | None = None
        self.reward = self.total = 0.0

    def current_player(self) -> int:
        if self.is_terminal():
            return pyspiel.PlayerId.TERMINAL
        return pyspiel.PlayerId.CHANCE if self.pending else pyspiel.PlayerId.SIMULTANEOUS

    def is_terminal(self) -> bool:
        return self.time == self.length

    def rewards(self) -> list[float]:
        return [self.reward, -self.reward]

    def returns(self) -> list[float]:
        return [self.total, -self.total]

    def chance_outcomes(self) -> list[tuple[int, float]]:
        assert self.pending is not None
        chance = self.probs[self.pending[1]]
        return [(WITHSTOOD, 1 - chance), (COMPROMISED, chance)]

    def _legal_actions(self, player: int) -> list[int]:
        return list(range(len(self.members) + (AGENTS[player] == DEFENDER)))

    def _apply_actions(self, actions: list[int]) -> None:
        action, target = actions
        if 0 < self.probs[target] < 1:
            self.pending, self.reward = (action, target), 0.0
        else:
            self._finish(action)

    def _apply_action(self, outcome: int) -> None:
        assert self.pending is not None
        (action, target), self.pending = self.pending, None
        self.probs = (*self.probs[:target], float(outcome), *self.probs[target + 1 :])
        self._finish(action)

    def _finish(self, action: int) -> None:
        self.members, self.reward = self.get_game().play(self.members, self.probs, action)
        self.time, self.total = self.time + 1, self.total + self.reward

    def _action_to_string(self, player: int, action: int) -> str:
        if player == pyspiel.PlayerId.CHANCE:
            return ("WITHSTOOD", "COMPROMISED")[action]
        if AGENTS[player] == ATTACKER:
            return f"ATTACK_{action}"
        return f"TOGGLE_{action - 1}" if action else "NOOP"

    def __str__(self) -> str:
        pending = f" moves {self.pending}" if self.pending else ""
        return f"step {self.time} members {self.members} probs {self.probs}{pending}"


class _Observer:
    """Both players see the env's observation for the attacker. With recall, its string is the
    whole history."""

    def __init__(self, game: _Game, recalls: bool) -> None:
        self._values, self._recalls = game.values, recalls
        self.tensor = np.zeros(3 * len(game.values) + 2, np.float32)
        self.dict = {"observation": self.tensor}

    def set_from(self, state: _State, player: int) -> None:
        self.tensor[:] = *state.members, *self._values, *state.probs, 1, state.time / state.length

    def string_from(self, state: _State, player: int) -> str:
        return f"{AGENTS[player]} after {state.history()}" if self._recalls else str(state)


pyspiel.register_game(_GAME_TYPE, _Game)
