"""Plays one pair of platoon policies on a range of seeds: in a batch if both can, or one by one."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from gymport.adapters.common.policy import Player, Policy
from gymport.adapters.common.streams import PrivateStreams
from gymport.envs.base import checked_action
from gymport.envs.errors import UsageError
from gymport.envs.platoon.game import PlatoonGame
from gymport.envs.platoon.matches import Matches
from gymport.envs.platoon.settings import PlatoonSettings, platoon_settings
from gymport.envs.platoon.views import ATTACKER, DEFENDER
from gymport.envs.vector import checked_actions

from .batching import BatchPlayer, OneByOne, batch_player, can_batch

EPISODES_PER_JOB = 25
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
    players = {DEFENDER: Player(defender), ATTACKER: Player(attacker)}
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
                moves[agent] = checked_action(move, int(game.action_spaces[agent].n))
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


def job_size(settings: PlatoonSettings, defender: Policy, attacker: Policy) -> int:
    """How many episodes of this pair make a job."""
    if not (can_batch(defender) and can_batch(attacker)):
        return EPISODES_PER_JOB
    return max(1, min(MAX_BATCH_EPISODES, MAX_BATCH_VALUES // settings.rules.observation_size))


def run_job(job: DuelJob) -> np.recarray:
    """A record for each episode, with its `defender_return`, its `length` and its incidents."""
    settings, policies = platoon_settings(job.game_id, job.env_config), (job.defender, job.attacker)
    try:
        if all(map(can_batch, policies)):
            players = [batch_player(policy, len(job.seeds)) for policy in policies]
            return _play(settings, players, job.seeds).view(np.recarray)
        players, records = [OneByOne([policy]) for policy in policies], []
        for seed in job.seeds:
            # A policy that draws from np.random must not depend on the episodes before this one.
            with _ONE_EPISODE_AT_A_TIME, PrivateStreams(_seeds_within(seed)[-1]):
                records.append(_play(settings, players, [seed]))
        return np.concatenate(records).view(np.recarray)
    except UsageError as error:
        raise UsageError(f"{job.title}: {error}") from error


def _play(
    settings: PlatoonSettings, players: Sequence[BatchPlayer], seeds: Sequence[int]
) -> np.ndarray:
    matches = Matches(settings, seeds)
    *own_seeds, _ = zip(*map(_seeds_within, seeds), strict=True)
    for player, player_seeds in zip(players, own_seeds, strict=True):
        player.reset(matches.playing, player_seeds)
    while (games := matches.playing).size:
        moves = [
            checked_actions(player.act(games, seen, masks, rewards), *masks.shape)
            for player, (seen, masks, rewards) in zip(players, matches.views(), strict=True)
        ]
        matches.step(*moves)
    return matches.episodes()
