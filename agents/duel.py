"""Plays platoon defenders against attackers, every pair on the same seeds."""

import functools
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from gymport.adapters.common.policy import Policy
from gymport.envs.errors import UsageError
from gymport.envs.platoon.incidents import EPISODE
from gymport.envs.platoon.settings import PlatoonSettings, platoon_settings
from gymport.envs.platoon.views import AGENTS, ATTACKER
from gymport.envs.settings import one_of, whole_number

from .duel_jobs import DuelJob, Episode, job_size, play_episode, run_job
from .duel_table import DuelTable
from .lookup import find_policy
from .mixtures import as_policy
from .progress import progress_bar
from .scripted.platoon import names_for
from .solver import TablePolicy

__all__ = ["DuelJob", "DuelTable", "Episode", "duel", "play_episode", "run_job"]

MAX_EPISODES = 1_000_000

Policies = str | Iterable[str] | Mapping[str, Any] | None
Map = Callable[..., Iterable[np.ndarray]]


def scripted_names(settings: PlatoonSettings, role: str) -> list[str]:
    """Every scripted player of a seat, once: the attacker "random" is "uniform" again."""
    return [name for name in names_for(settings, role) if (role, name) != (ATTACKER, "random")]


def seated(given: Any, settings: PlatoonSettings, role: str) -> Policy:
    """The policy for a name, a callable or a mix, once it is known to fit the seat."""
    policy = as_policy(given, lambda name: find_policy(name, settings, role))
    if isinstance(policy, TablePolicy):
        policy.check_fits(settings, role)
    return policy


def entrants(given: Policies, settings: PlatoonSettings, role: str) -> dict[str, Policy]:
    if given is None:
        given = scripted_names(settings, role)
    if not isinstance(given, Mapping):
        given = {name: name for name in ([given] if isinstance(given, str) else given)}
    if not given or not all(isinstance(name, str) for name in given):
        raise UsageError(f"Give the {role}s as a list of names, or as a dict of name: policy.")
    return {name: seated(policy, settings, role) for name, policy in given.items()}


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

    Policies are names as on the command line, or a dict from a label to a name, a callable or a
    mix. The default is every scripted one. `mode="ray"` plays on Ray, at `address` if there is one.
    Or `map(run_job, jobs)` may run the jobs anywhere, but must give their results in order.
    """
    map = _chosen_map(mode, address, map)
    settings = platoon_settings(id, env_config)
    settings.require_attacker()
    seed = whole_number("seed", seed, 0, 2**63)
    seeds = range(seed, seed + whole_number("episodes", episodes, 2, MAX_EPISODES))
    rows, columns = (
        entrants(given, settings, role)
        for given, role in zip((defenders, attackers), AGENTS, strict=True)
    )
    row_names, column_names = list(rows), list(columns)
    places = []
    for row, column in np.ndindex(len(rows), len(columns)):
        size = job_size(settings, rows[row_names[row]], columns[column_names[column]])
        places += [(row, column, slice(start, start + size)) for start in range(0, episodes, size)]
    # Every pair plays early on, so that a policy that doesn't fit fails before much time is spent.
    places.sort(key=lambda place: place[2].start)

    def job_for(row: int, column: int, part: slice) -> DuelJob:
        defender, attacker = row_names[row], column_names[column]
        pair = rows[defender], columns[attacker]
        title = f"{defender} against {attacker}"
        return DuelJob(settings.id, settings.config, *pair, seeds[part], title)

    results = map(run_job, (job_for(*place) for place in places))
    played = np.empty((len(rows), len(columns), episodes), EPISODE)
    with progress_bar(progress, "episode", total=played.size) as bar:
        for place, result in zip(places, results, strict=True):
            played[place] = result
            bar.update(len(result))
    returns, lengths = played["defender_return"], played["length"]
    return DuelTable(settings, row_names, column_names, seeds, returns, lengths, played)
