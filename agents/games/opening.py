"""From what a user gives as a game to one that duels and training can make again and again."""

import copy
import functools
import inspect
import os
from collections.abc import Callable, Mapping
from typing import Any

import gymnasium

from gymport.adapters.convert import to_pettingzoo
from gymport.adapters.gym.ids import import_prefix
from gymport.adapters.makers import build, explaining_settings
from gymport.adapters.named_code import load_maker
from gymport.adapters.naming import Target
from gymport.common.arguments import whole_number
from gymport.common.briefing import Briefing, layers
from gymport.common.errors import MissingDependency, UsageError, unknown_name
from gymport.common.policy import sample_allowed
from gymport.common.sides import ROLES, agents_of, sides_of
from gymport.common.streams import PrivateStreams
from gymport.envs.platoon import views
from gymport.envs.platoon.env import PlatoonEnv
from gymport.envs.platoon.game import PlatoonGame
from gymport.envs.platoon.settings import (
    GAME_IDS,
    MAX_STEPS,
    PlatoonSettings,
    is_task,
    platoon_settings,
)

from .match import Match, ParallelMatch, TurnMatch

GIVEN_PREFIX = "a game given in Python: "
_LIMIT, _TRIAL_STEPS = "max_episode_steps", 200


class GivenName(str):
    """What a folder stores for a game that has no name. Until then, it carries the game."""

    source: Any

    def __deepcopy__(self, memo: Any) -> "GivenName":
        return self


def name_of_game(given: Any) -> str:
    """The name under which a folder can find the game again, from any working directory."""
    if isinstance(given, os.PathLike):
        given = os.fspath(given)
    if isinstance(given, str):
        target = Target.of(given)
        if not (target.is_code and target.source.endswith(".py")):
            return given
        return f"{os.path.abspath(os.path.expanduser(target.source))}:{target.member}"
    name = GivenName(GIVEN_PREFIX + getattr(given, "__name__", type(given).__name__))
    name.source = given
    return name


class OwnGame:
    """Any game but the platoon's own. `settings` are those of the platoon within it, if any.

    `find_policy` takes it as a game whose agents are the two roles.
    """

    possible_agents = ROLES

    def __init__(self, given: Any, config: Mapping[str, Any]) -> None:
        self.name, self.config = name_of_game(given), dict(config)
        self.id = (
            str(given) if type(given) in (str, Target) else self.name.removeprefix(GIVEN_PREFIX)
        )
        source = getattr(self.name, "source", self.name)
        self._make, self._limit = _maker(source, self.config)
        self._converts = True
        made = self._make()
        self._sample = self._as_game(made)
        self._converts = self._sample is not made
        self.sides = sides_of(self._sample)
        platoon = self._match(self._sample).platoon
        self.settings = None if platoon is None else platoon.settings
        if hasattr(source, "step") and not inspect.isclass(source):
            self._check_copy(self._as_game(source))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_sample": None, "name": str(self.name)}

    def matches(self, count: int) -> list[Match]:
        games = [self._as_game(self._make()) for _ in range(count)]
        if len({id([*layers(game)][-1]) for game in (*games, self.sample)}) <= count:
            raise UsageError(f"{self.id} must make a new game each time it is called.")
        return list(map(self._match, games))

    @property
    def sample(self) -> Any:
        """A game that is only asked about its agents and spaces."""
        if self._sample is None:
            self._sample = self._as_game(self._make())
        return self._sample

    def briefing(self, agent: Any) -> Briefing:
        return Briefing.of(self.sample, agent, self.config)

    def observation_space(self, agent: Any) -> gymnasium.Space:
        """That of an agent, or of a role's first agent."""
        return self._space("observation", agent)

    def action_space(self, agent: Any) -> gymnasium.Space:
        return self._space("action", agent)

    def keeps(self, role: str, kind: str) -> bool:
        """Whether this role's "observation" or "action" has the form that it has in the platoon."""
        if self.settings is None or len(self.sides[role]) > 1:
            return False
        if kind == "action":
            return bool(self.action_space(role) == views.action_spaces(self.settings)[role])
        own = views.observation_spaces(self.settings.rules)[role]
        return self.observation_space(role).shape == own.shape

    def _space(self, kind: str, agent: Any) -> gymnasium.Space:
        game = self.sample
        if agent not in agents_of(game):
            agent = self.sides[agent][0]
        if isinstance(game, PlatoonGame):
            return getattr(game, f"{kind}_spaces")[agent]
        return getattr(game, f"{kind}_space")(agent)

    def _as_game(self, made: Any) -> Any:
        if isinstance(made, PlatoonGame) or not self._converts:
            return made
        if isinstance(made, gymnasium.Env) and isinstance(made.unwrapped, PlatoonEnv):
            return PlatoonGame(made)
        if hasattr(made, "agent_iter"):
            from gymport.adapters.pettingzoo.earlier import as_todays_aec

            return as_todays_aec(made)
        try:
            return to_pettingzoo(made)
        except UsageError as error:
            raise UsageError(f"{self.id} is not a game of two sides. {error}") from error
        except MissingDependency as error:
            raise UsageError(
                f"{self.id} cannot be tried as a game of two sides: {error}"
            ) from error

    def _match(self, game: Any) -> Match:
        kind = TurnMatch if hasattr(game, "agent_iter") else ParallelMatch
        return kind(game, self.sides, self._limit)

    def _check_copy(self, original: Any) -> None:
        """PettingZoo's own games copy themselves by their arguments, and lose later changes."""
        first, again, copied = (
            self._random_play(game) for game in (original, original, self._as_game(self._make()))
        )
        if first == again != copied:
            raise UsageError(
                f"A copy of {self.id} plays differently from it. Give a function that makes the "
                "game, in place of the game."
            )

    def _random_play(self, game: Any) -> tuple[Any, ...]:
        match = self._match(game)
        spaces = {agent: copy.deepcopy(self.action_space(agent)) for agent in agents_of(game)}
        for number, space in enumerate(spaces.values()):
            space.seed(number)
        with PrivateStreams(0):
            match.reset(0)
            while match.turns and match.length < _TRIAL_STEPS:
                match.step({x: sample_allowed(spaces[x], to.mask) for x, to in match.turns.items()})
        return match.returns, match.length


Game = PlatoonSettings | OwnGame


def open_game(given: Any, env_config: Mapping[str, Any] | None = None) -> Game:
    """The game for an id, `file.py:make`, a function or class that makes one, or a made one."""
    if isinstance(given, PlatoonSettings | OwnGame):
        return given
    if isinstance(given, str) and is_task(id := given.removeprefix("gymport.envs:")):
        settings = platoon_settings(id, env_config)
        settings.require_attacker()
        return settings
    return OwnGame(given, env_config or {})


def stored_name(game: Game) -> str:
    return game.name if isinstance(game, OwnGame) else game.id


def briefing_of(settings: PlatoonSettings, role: str) -> Briefing:
    """For a seat of the platoon's own game."""
    viewer = functools.partial(views.named_view, settings.rules, role)
    space = views.action_spaces(settings)[role]
    return Briefing(settings.config, role, viewer, space, is_native=True)


def _maker(source: Any, config: dict[str, Any]) -> tuple[Callable[[], Any], int | None]:
    """A function that makes the game, and the time limit that is left to us."""
    if isinstance(source, str):
        if source.startswith(GIVEN_PREFIX):
            raise UsageError(f"This was {source}, which a folder cannot hold. Give the game again.")
        if not (target := Target.of(source)).is_code:
            if (id := import_prefix(source)) not in gymnasium.registry:
                error = unknown_name("game", source, GAME_IDS)
                raise UsageError(f"{error} A game of your own is given as file.py:make.")
            # Another process may not know the id, so the spec goes along.
            return functools.partial(_make_registered, gymnasium.spec(id), config), None
        source = load_maker(target)
    is_made = hasattr(source, "step") and not inspect.isclass(source)
    if not (is_made or callable(source)):
        raise UsageError(f"{source!r} is not a game, nor a class or function that makes one.")
    config, limit = dict(config), None
    if _LIMIT in config and (is_made or _LIMIT not in inspect.signature(source).parameters):
        limit = whole_number(_LIMIT, config.pop(_LIMIT), 1, MAX_STEPS)
    if not is_made:
        return functools.partial(build, source, config), limit
    if config:
        raise UsageError(
            f"The game is already made, so it cannot take {', '.join(config)}. Give a class or "
            "function that makes it."
        )
    return functools.partial(_copied, source), limit


def _make_registered(spec: Any, config: dict[str, Any]) -> gymnasium.Env:
    with explaining_settings(spec.id, config):
        return gymnasium.make(spec, disable_env_checker=True, **config)


def _copied(game: Any) -> Any:
    try:
        return copy.deepcopy(game)
    except Exception as error:  # A native object may refuse with any kind of error.
        raise UsageError(
            f"The game cannot be copied ({error}). Give a function that makes it."
        ) from error
