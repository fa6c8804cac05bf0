"""Plays one pair of policies on a range of seeds: in a batch if both can, or one by one."""

import contextlib
import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from gymport.common.briefing import Briefing
from gymport.common.errors import UsageError
from gymport.common.policy import Player, Policy
from gymport.common.streams import PrivateStreams
from gymport.envs.base import checked_move
from gymport.envs.platoon.game import PlatoonGame
from gymport.envs.platoon.matches import Matches
from gymport.envs.platoon.settings import PlatoonSettings, platoon_settings
from gymport.envs.platoon.views import AGENTS, ATTACKER, DEFENDER

from ..batching import BatchPlayer, OneByOne, batch_player, can_batch
from ..games.match import Match
from ..games.opening import Game, OwnGame, briefing_of
from ..squads import Squad, add_moves, squad_of
from .measures import ATTACKER_RETURN, own_field

EPISODES_PER_JOB, OWN_BATCH_EPISODES = 25, 100
MAX_BATCH_EPISODES, MAX_BATCH_VALUES = 1000, 1_000_000
# The game gets the episode's seed itself. Players that repeated its draws, or each other's, would
# not be mixing independently.
_PLAYER_STREAM = (0xD0E1,)
# An ordinary policy has one memory, and may draw from the process's one `np.random`. So threads
# play such episodes in turn.
_ONE_EPISODE_AT_A_TIME = threading.RLock()


class Episode(NamedTuple):
    """What `play_episode` returns."""

    defender_return: float
    length: int


def _seeds_within(seed: int) -> list[int]:
    """An episode's seeds for the defender, the attacker and the global generators."""
    return np.random.SeedSequence(seed, spawn_key=_PLAYER_STREAM).generate_state(3).tolist()


def play_episode(
    game: PlatoonGame,
    defender: Policy,
    attacker: Policy,
    seed: int,
    on_step: Callable[[dict[str, int], float], Any] | None = None,
) -> Episode:
    """Play the episode that a duel plays for `seed`, in a game that can be watched.

    `on_step` gets the moves by agent and the defender's reward, after each step.
    """
    seats = zip(AGENTS, (defender, attacker), strict=True)
    players = {agent: Player(policy, Briefing.of(game, agent)) for agent, policy in seats}
    observations, infos = game.reset(seed)
    *own_seeds, global_seed = _seeds_within(seed)
    rewards, total, length, ended = dict.fromkeys(players, 0.0), 0.0, 0, False
    with _ONE_EPISODE_AT_A_TIME, PrivateStreams(global_seed):
        for player, player_seed in zip(players.values(), own_seeds, strict=True):
            player.reset(player_seed)
        while not ended:
            moves = {}
            for agent, player in players.items():
                info = infos[agent]
                move = player.act(observations[agent], info["action_mask"], info, rewards[agent])
                moves[agent] = checked_move(move, game.action_spaces[agent])
            observations, rewards, terminated, truncated, infos = game.step(moves)
            total, length, ended = total + rewards[DEFENDER], length + 1, terminated or truncated
            if on_step is not None:
                on_step(moves, rewards[DEFENDER])
    return Episode(total, length)


@dataclass(frozen=True)
class DuelJob:
    """Some episodes of one pair. It pickles if its policies do, and needs nothing else to run."""

    game_id: str
    env_config: dict[str, Any]
    defender: Policy
    attacker: Policy
    seeds: range
    title: str
    own_game: OwnGame | None = None


def job_size(game: Game, defender: Policy, attacker: Policy) -> int:
    """How many episodes of this pair make a job."""
    if not (can_batch(defender) and can_batch(attacker)):
        return EPISODES_PER_JOB
    if isinstance(game, OwnGame):
        return OWN_BATCH_EPISODES
    return max(1, min(MAX_BATCH_EPISODES, MAX_BATCH_VALUES // game.rules.observation_size))


def run_job(job: DuelJob) -> np.recarray:
    """A record for each episode, with its `defender_return`, its `length` and its incidents."""
    policies = dict(zip(AGENTS, (job.defender, job.attacker), strict=True))
    try:
        if job.own_game is not None:
            return _run_own(job.own_game, policies, job.seeds).view(np.recarray)
        settings = platoon_settings(job.game_id, job.env_config)
        return _run_native(settings, policies, job.seeds).view(np.recarray)
    except UsageError as error:
        raise UsageError(f"{job.title}: {error}") from error


def _run_native(settings: PlatoonSettings, policies: dict[str, Policy], seeds: range) -> np.ndarray:
    seats = [(policy, briefing_of(settings, role)) for role, policy in policies.items()]
    if all(map(can_batch, policies.values())):
        return _play(settings, [batch_player(one, len(seeds), told) for one, told in seats], seeds)
    players, records = [OneByOne([policy], told) for policy, told in seats], []
    for seed in seeds:
        # A policy that draws from np.random must not depend on the episodes before this one.
        with _ONE_EPISODE_AT_A_TIME, PrivateStreams(_seeds_within(seed)[-1]):
            records.append(_play(settings, players, [seed]))
    return np.concatenate(records)


def _play(
    settings: PlatoonSettings, players: Sequence[BatchPlayer], seeds: Sequence[int]
) -> np.ndarray:
    matches = Matches(settings, seeds)
    _reset(players, seeds)
    while (games := matches.playing).size:
        views = zip(players, matches.views(), strict=True)
        matches.step(*(player.act(games, *view) for player, view in views))
    return matches.episodes()


def _reset(players: Iterable[BatchPlayer | Squad], seeds: Sequence[int]) -> None:
    *own_seeds, _ = zip(*map(_seeds_within, seeds), strict=True)
    for player, player_seeds in zip(players, own_seeds, strict=True):
        player.reset(np.arange(len(seeds)), player_seeds)


def _run_own(game: OwnGame, policies: dict[str, Policy], seeds: range) -> np.ndarray:
    count = len(seeds) if all(map(can_batch, policies.values())) else 1
    squads = {role: squad_of(policy, game, role, count) for role, policy in policies.items()}
    episodes: list[dict[str, float]] = []
    with contextlib.ExitStack() as stack:
        stack.enter_context(_ONE_EPISODE_AT_A_TIME)
        with PrivateStreams(seeds[0]):  # A game may draw as it is made.
            matches = game.matches(count)
        for match in matches:
            stack.callback(match.game.close)
            if match.platoon is not None:
                match.platoon.count_incidents()
        for start in range(0, len(seeds), count):
            with PrivateStreams(_seeds_within(seeds[start])[-1]):
                _play_own(game, matches, squads, seeds[start : start + count])
            episodes += map(_record, matches)
    fields = list(dict.fromkeys(field for episode in episodes for field in episode))
    rows = [tuple(episode.get(field, np.nan) for field in fields) for episode in episodes]
    return np.array(rows, [(field, float) for field in fields])


def _play_own(game: OwnGame, matches: list[Match], squads: dict[str, Squad], seeds: range) -> None:
    for match, seed in zip(matches, seeds, strict=True):
        match.reset(seed)
    _reset(squads.values(), seeds)
    moves: dict[int, dict[Any, Any]]
    while moves := {number: {} for number, match in enumerate(matches) if match.turns}:
        for role, squad in squads.items():
            add_moves(squad, game.sides[role], matches, moves)
        for number, joint in moves.items():
            matches[number].step(joint)


def _record(match: Match) -> dict[str, float]:
    returns = {"defender_return": match.returns[DEFENDER], ATTACKER_RETURN: match.returns[ATTACKER]}
    incidents = {} if match.platoon is None else match.platoon.incidents()
    own = {own_field(name): value for name, value in match.measures.items()}
    return incidents | returns | {"length": match.length} | own
