"""A weighted mix of policies, of which one plays each episode, and the file that holds one."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from gymport.adapters.hook.loans import settled
from gymport.adapters.naming import Target
from gymport.common.arguments import real_number
from gymport.common.briefing import Briefing
from gymport.common.errors import UsageError
from gymport.common.formats import check_format
from gymport.common.policy import Player, Policy, weighted_mix
from gymport.common.sides import side_of
from gymport.envs.platoon.settings import is_task, platoon_settings
from gymport.envs.platoon.views import AGENTS, DEFENDER

from .batching import BatchPlayer, batch_player, can_batch, drawn_index
from .games.opening import Game, stored_name
from .games.players import scripted_players
from .run_folder.plan import restored_settings, storable_settings
from .text_files import write_text

__all__ = ["Mixture", "as_policy", "is_mixture", "load_mixture", "mixture_game", "save_mixtures"]

FILE_NAME = "mixture.json"
FORMAT, FORMAT_VERSION = "gymport-mixture", 1
MAX_BYTES = 1_000_000
_STREAM = (0x313C,)

FilePath = str | os.PathLike[str]


class Mixture:
    """`members` are `(policy, weight)` pairs. `reset` draws the one that plays the episode."""

    def __init__(self, members: Iterable[tuple[Policy, float]]) -> None:
        policies, chances = weighted_mix(list(members))
        self.policies = [one for one, chance in zip(policies, chances, strict=True) if chance]
        self.chances = chances[chances > 0]
        self._players = [Player(policy) for policy in self.policies]
        self._rng = np.random.default_rng()
        self._playing: Player | None = None

    @property
    def members_can_batch(self) -> bool:
        """Whether a duel can play this mixture in batches."""
        return all(map(can_batch, self.policies))

    def reset(self, seed: int | None = None) -> None:
        """Draw the member that plays the next episode, and reset it."""
        if seed is not None:
            self._rng = _generator(seed)
        member, member_seed = self._draw(self._rng)
        self._playing = self._players[member]
        self._playing.reset(member_seed)

    def __call__(
        self,
        observation: Any,
        action_mask: Any = None,
        info: Any = None,
        reward: float = 0.0,
        briefing: Briefing | None = None,
    ) -> Any:
        if self._playing is None:
            raise UsageError("A mixture draws its member in reset(). Call it before each episode.")
        self._playing.briefing = briefing or self._playing.briefing
        return self._playing.act(observation, action_mask, info, reward)

    def in_batch(self, count: int, briefing: Briefing | None = None) -> BatchPlayer:
        """This mixture in `count` games at once."""
        return _MixtureBatch(self, count, briefing)

    def _deal(
        self, members: Sequence[Any], playing: np.ndarray, games: np.ndarray, seeds: Sequence[int]
    ) -> None:
        """Draw a member for each of these games into `playing`, and reset its batched form."""
        drawn, own_seeds = np.array([self._draw(_generator(seed)) for seed in seeds]).T
        playing[games] = drawn
        for number in np.unique(drawn):
            rows = drawn == number
            members[number].reset(games[rows], own_seeds[rows].tolist())

    def _draw(self, rng: np.random.Generator) -> tuple[int, int]:
        return int(drawn_index(self.chances, rng.random())), int(rng.integers(2**31))


def _generator(seed: int) -> np.random.Generator:
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=_STREAM))


class _MixtureBatch:
    def __init__(self, mixture: Mixture, count: int, briefing: Briefing | None) -> None:
        self._mixture, self._playing = mixture, np.zeros(count, int)
        self._members = [batch_player(policy, count, briefing) for policy in mixture.policies]

    def reset(self, games: np.ndarray, seeds: Sequence[int]) -> None:
        self._mixture._deal(self._members, self._playing, games, seeds)

    def act(
        self, games: np.ndarray, observations: np.ndarray, masks: np.ndarray, rewards: np.ndarray
    ) -> np.ndarray:
        moves, playing = [], self._playing[games]
        for number in np.unique(playing):
            rows = playing == number
            allowed: Any = None if masks is None else masks[rows]
            view = games[rows], observations[rows], allowed, rewards[rows]
            moves.append(self._members[number].act(*view))
        return np.concatenate(moves)[np.argsort(np.argsort(playing, kind="stable"))]


def as_policy(given: Any, find: Callable[[str], Policy]) -> Policy:
    """The policy for a callable, for a name or path that `find` looks up, or for a mix of these."""
    if callable(given):
        return settled(given)
    if isinstance(given, str | os.PathLike):
        return find(given if isinstance(given, str) else os.fspath(given))
    if not isinstance(given, list | tuple | Mapping):
        raise UsageError(
            f"A policy is a name, a path, a callable or a list of (policy, weight), not {given!r}."
        )
    members, chances = weighted_mix(given)
    return Mixture(zip((as_policy(one, find) for one in members), chances.tolist(), strict=True))


def is_mixture(path: FilePath) -> bool:
    """Whether this names a mixture's file, or a folder of `gymport psro`."""
    path = Path(path)
    return (path / FILE_NAME).is_file() or (path.suffix.lower() == ".json" and path.is_file())


def save_mixtures(
    path: FilePath, settings: Game, weights: Mapping[str, Mapping[str, float]]
) -> None:
    """`weights` has, for each seat, the weight of each scripted name or path beside the file."""
    header = {"format": FORMAT, "format_version": FORMAT_VERSION}
    game = {"game": stored_name(settings), "env_config": storable_settings(settings.config)}
    contents = header | game | dict(weights)
    write_text(path, json.dumps(contents, indent=2) + "\n")


def mixture_file(path: FilePath) -> Path:
    return Path(path, FILE_NAME) if Path(path).is_dir() else Path(path)


def mixture_game(path: FilePath) -> tuple[str, dict[str, Any]]:
    """The id and the settings of the game that a mixture was made for."""
    return _read(path)[1]


def mixture_members(path: FilePath, role: str) -> tuple[Path, list[tuple[str, float]]]:
    """The mixture's file, and the names and chances of those that play a seat."""
    file, _, seats = _read(path)
    return file, [(name, p) for name, p in zip(*seats.get(role, ((), ())), strict=True) if p]


def load_mixture(
    path: FilePath, env: Any, role: str | None, find: Callable[[str, Any, str], Policy]
) -> Mixture:
    """One seat's mixture. `find(name, env, role)` loads its members."""
    file, _, seats = _read(path)
    role = side_of(env, role) or DEFENDER
    scripted = scripted_players(env, role)
    if role not in seats:
        raise UsageError(f"{path} holds no {role}.")
    members = []
    for name, chance in zip(*seats[role], strict=True):
        if name not in scripted and is_mixture(file.parent / name):
            raise UsageError(f"{file} lists {name}, which is a mixture too. List its members.")
        if chance:
            beside = Target.stored(str(file.parent / name), file, os.path.isabs(name))
            members.append(
                (scripted[name](env) if name in scripted else find(beside, env, role), chance)
            )
    return Mixture(members)


def _listed_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON would keep the last of a member's two weights without a word."""
    for name, count in Counter(name for name, _ in pairs).items():
        if count > 1:
            raise ValueError(f"{name} is listed {count} times")
    return dict(pairs)


def _game_in(contents: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """A user's game is not opened, since that would run its code."""
    name, config = contents["game"], contents["env_config"]
    if is_task(name) or not isinstance(name, str):
        settings = platoon_settings(name, config)
        return settings.id, settings.config
    return name, restored_settings({**config})


def _read(
    path: FilePath,
) -> tuple[Path, tuple[str, dict[str, Any]], dict[str, tuple[list[Any], np.ndarray]]]:
    file = mixture_file(path)
    try:
        if file.stat().st_size > MAX_BYTES:
            raise ValueError(f"it has more than {MAX_BYTES:,} bytes")
        contents = json.loads(file.read_bytes(), object_pairs_hook=_listed_once)
        if contents["format"] != FORMAT:
            raise ValueError("it is of another format")
        version = real_number("format_version", contents["format_version"], 0)
        if version <= FORMAT_VERSION:
            game = _game_in(contents)
            seats = {one: weighted_mix({**contents[one]}) for one in AGENTS if one in contents}
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        flaw = f"it has no {error}" if isinstance(error, KeyError) else error
        raise UsageError(
            f"{file} is not a mixture, or is damaged ({flaw}). `gymport psro` writes one."
        ) from error
    check_format(file, version, FORMAT_VERSION)
    return file, game, seats
