"""Plays defenders against attackers, every pair on the same seeds."""

import functools
import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from gymport.adapters.hook.loans import holds_loans
from gymport.common.arguments import one_of, whole_number
from gymport.common.errors import UsageError
from gymport.common.policy import Policy
from gymport.envs.platoon.views import AGENTS

from .duels.jobs import DuelJob, Episode, job_size, play_episode, run_job
from .duels.table import DuelTable
from .games.opening import Game, OwnGame, open_game
from .games.players import scripted_names
from .lookup import find_policy
from .mixtures import as_policy
from .progress import progress_bar
from .scripted.platoon import settings_of
from .solver import TablePolicy

__all__ = ["DuelJob", "DuelTable", "Episode", "duel", "play_episode", "run_job"]

MAX_EPISODES = 1_000_000

Policies = str | Iterable[str] | Mapping[str, Any] | None
Map = Callable[..., Iterable[np.ndarray]]


def seated(given: Any, settings: Game, role: str) -> Policy:
    """The policy for a name, a callable or a mix, once it is known to fit the seat."""
    policy = as_policy(given, lambda name: find_policy(name, settings, role))
    if isinstance(policy, TablePolicy):
        policy.check_fits(settings_of(settings), role)
    return policy


def entrants(given: Policies, settings: Game, role: str) -> dict[str, Policy]:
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


@holds_loans
def duel(
    id: Any = "Platoon-v6",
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

    `id` is a platoon id or a game of two sides: `file.py:make`, a class or function that makes
    one from `env_config`, or one that is made.
    Policies are names as on the command line, or a dict from a label to a name, a callable or a
    mix. The default is every scripted one. `mode="ray"` plays on Ray, at `address` if there is one.
    Or `map(run_job, jobs)` may run the jobs anywhere, but must give their results in order.
    """
    map = _chosen_map(mode, address, map)
    settings = open_game(id, env_config)
    own_game = settings if isinstance(settings, OwnGame) else None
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
        return DuelJob(settings.id, settings.config, *pair, seeds[part], title, own_game)

    results = map(run_job, (job_for(*place) for place in places))
    columns_by_field: dict[str, np.ndarray] = {}
    shape = len(rows), len(columns), episodes
    with progress_bar(progress, "episode", total=math.prod(shape)) as bar:
        for place, records in zip(places, results, strict=True):
            result = np.asarray(records)  # Ray gives back a copy of NumPy's class, which is broken.
            for field in result.dtype.names or ():  # A game need not report all in every episode.
                if field not in columns_by_field:
                    columns_by_field[field] = np.full(shape, np.nan)
                columns_by_field[field][place] = result[field]
            bar.update(len(result))
    played = np.empty(shape, [(field, float) for field in columns_by_field])
    for field in played.dtype.names or ():
        played[field] = columns_by_field.pop(field)
    returns, lengths = played["defender_return"], played["length"]
    return DuelTable(settings, row_names, column_names, seeds, returns, lengths, played)
