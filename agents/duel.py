"""Plays platoon defenders against attackers, every pair on the same seeds."""

import functools
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from gymport.adapters.common.policy import Player, Policy
from gymport.adapters.common.streams import PrivateStreams
from gymport.envs.base import checked_action
from gymport.envs.errors import UsageError
from gymport.envs.platoon.game import PlatoonGame
from gymport.envs.platoon.settings import PlatoonSettings, platoon_settings
from gymport.envs.platoon.views import AGENTS, ATTACKER, DEFENDER
from gymport.envs.settings import one_of, whole_number

from .duel_table import DuelTable
from .lookup import find_policy
from .progress import progress_bar
from .scripted.platoon import names_for
from .solver import TablePolicy

MAX_EPISODES = 1_000_000
EPISODES_PER_JOB = 25
# The game gets the episode's seed itself. Players that repeated its draws, or each other's, would
# not be mixing independently.
_PLAYER_STREAM = (0xD0E1,)

Policies = str | Iterable[str] | Mapping[str, str | Policy] | None
Map = Callable[..., Iterable[list["Episode"]]]


class Episode(NamedTuple):
    defender_return: float
    length: int


def play_episode(
    game: PlatoonGame,
    defender: Policy,
    attacker: Policy,
    seed: int,
    on_step: Callable[[dict[str, int], float], Any] | None = None,
) -> Episode:
    """`on_step` gets the moves by agent and the defender's reward, after each step."""
    players = {DEFENDER: Player(defender), ATTACKER: Player(attacker)}
    observations, infos = game.reset(seed)
    player_seeds = np.random.SeedSequence(seed, spawn_key=_PLAYER_STREAM).generate_state(3)
    *own_seeds, global_seed = player_seeds.tolist()
    total, length, ended = 0.0, 0, False
    # A policy that draws from np.random must not depend on the episodes played before this one.
    with PrivateStreams(global_seed):
        for player, player_seed in zip(players.values(), own_seeds, strict=True):
            player.reset(player_seed)
        while not ended:
            moves = {}
            for agent, player in players.items():
                move = player.act(observations[agent], infos[agent]["action_mask"], infos[agent])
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


def run_job(job: DuelJob) -> list[Episode]:
    game = PlatoonGame(job.game_id, job.env_config)
    try:
        return [play_episode(game, job.defender, job.attacker, seed) for seed in job.seeds]
    except UsageError as error:
        raise UsageError(f"{job.title}: {error}") from error


def _entrants(given: Policies, settings: PlatoonSettings, role: str) -> dict[str, Policy]:
    if given is None:
        # The attacker "random" is "uniform" again.
        given = [name for name in names_for(settings, role) if (role, name) != (ATTACKER, "random")]
    if not isinstance(given, Mapping):
        given = {name: name for name in ([given] if isinstance(given, str) else given)}
    if not given or not all(isinstance(name, str) for name in given):
        raise UsageError(f"Give the {role}s as a list of names, or as a dict of name: policy.")
    entrants = {
        name: policy if callable(policy) else find_policy(str(policy), settings, role)
        for name, policy in given.items()
    }
    for policy in entrants.values():
        if isinstance(policy, TablePolicy):
            policy.check_fits(settings, role)
    return entrants


def _chosen_map(mode: str, address: str | None, given: Map | None) -> Map:
    one_of("mode", mode, ("local", "ray"))
    if mode == "local":
        if address is not None:
            raise UsageError('An address is that of a Ray cluster. Give mode="ray" as well.')
        return given or map
    if given is not None:
        raise UsageError('Choose one of mode="ray" and map.')
    from gymport.adapters.ray.mapping import ray_map

    return functools.partial(ray_map, address=address)


def duel(
    id: str = "Platoon-v6",
    defenders: Policies = None,
    attackers: Policies = None,
    episodes: int = 200,
    seed: int = 0,
    env_config: Mapping[str, Any] | None = None,
    *,
    progress: bool = False,
    mode: str = "local",
    address: str | None = None,
    map: Map | None = None,
) -> DuelTable:
    """Every defender against every attacker, on the seeds from `seed` to `seed + episodes - 1`.

    Policies are names as on the command line, or a dict from a label to a name or a callable. The
    default is every scripted one. `mode="ray"` plays on Ray, at `address` if there is one. Or
    `map(run_job, jobs)` may run the jobs anywhere, but must give their results in order.
    """
    map = _chosen_map(mode, address, map)
    settings = platoon_settings(id, env_config)
    settings.require_attacker()
    seed = whole_number("seed", seed, 0, 2**63)
    seeds = range(seed, seed + whole_number("episodes", episodes, 2, MAX_EPISODES))
    rows, columns = (
        _entrants(given, settings, role)
        for given, role in zip((defenders, attackers), AGENTS, strict=True)
    )
    # Every pair plays early on, so that a policy that doesn't fit fails before much time is spent.
    places = [
        (row, column, slice(start, start + EPISODES_PER_JOB))
        for start in range(0, episodes, EPISODES_PER_JOB)
        for row in range(len(rows))
        for column in range(len(columns))
    ]
    row_names, column_names = list(rows), list(columns)

    def job_for(row: int, column: int, part: slice) -> DuelJob:
        defender, attacker = row_names[row], column_names[column]
        pair = rows[defender], columns[attacker]
        title = f"{defender} against {attacker}"
        return DuelJob(settings.id, settings.config, *pair, seeds[part], title)

    results = map(run_job, (job_for(*place) for place in places))
    played = np.empty((len(rows), len(columns), episodes, len(Episode._fields)))
    with progress_bar(progress, "episode", total=played[..., 0].size) as bar:
        for place, result in zip(places, results, strict=True):
            played[place] = result
            bar.update(len(result))
    return DuelTable(settings, row_names, column_names, seeds, played[..., 0], played[..., 1])
