"""Solution files: NumPy archives of a JSON header and two tables. Loading one runs no code."""

import json
import os
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from gymport.common.arguments import real_number
from gymport.common.errors import UsageError
from gymport.common.files import replacing
from gymport.common.formats import NewerFormat, check_format
from gymport.envs.platoon.settings import PlatoonSettings, is_task, platoon_settings

from .equilibrium import Solution
from .instance import MAX_STATES, Instance, check_solvable, same_game
from .policy import TablePolicy

FORMAT = "gymport-solution"
FORMAT_VERSION = 1
SUFFIX = ".npz"
# Room for both tables of the largest game.
_MAX_UNPACKED_BYTES = MAX_STATES * 16 * 8
_FLAWS = (OSError, EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile, zlib.error)

FilePath = str | os.PathLike[str]


def is_solution_name(name: FilePath) -> bool:
    return Path(name).suffix.lower() == SUFFIX


def check_solution_name(path: FilePath) -> None:
    if not is_solution_name(path):
        raise UsageError(f"Cannot save a solution as {path}. End the name in {SUFFIX}.")


def save_solution(solution: Solution, path: FilePath) -> None:
    """Write a solution file, whose name must end in .npz."""
    check_solution_name(path)
    header = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "game": solution.settings.id,
        "env_config": solution.settings.config,
        "value": solution.value,
    }
    arrays: dict[str, Any] = {"header": json.dumps(header), **solution.tables}
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez_compressed(file, **arrays)


def _unpacked_bytes(archive: Any) -> int:
    return sum(entry.file_size for entry in archive.zip.infolist())


@contextmanager
def _opened(path: FilePath) -> Iterator[tuple[Any, PlatoonSettings, float]]:
    """The archive, its settings and its value. Any flaw found in the block is the file's."""
    if not Path(path).is_file():
        raise UsageError(f"There is no solution file {path}. `gymport solve --out` writes one.")
    try:
        with open(path, "rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            if _unpacked_bytes(archive) > _MAX_UNPACKED_BYTES:
                raise ValueError("it is larger than any solution")
            header = json.loads(archive["header"].item())
            if header["format"] != FORMAT:
                raise ValueError("it is of another format")
            check_format(path, header["format_version"], FORMAT_VERSION)
            settings = platoon_settings(header["game"], header["env_config"])
            check_solvable(settings)
            yield archive, settings, real_number("value", header["value"])
    except NewerFormat:
        raise
    except _FLAWS as error:
        raise UsageError(
            f"{path} is not a solution, or is damaged ({error}). `gymport solve --out` writes one."
        ) from error


def load_solution(path: FilePath) -> Solution:
    """Read what `save_solution` wrote."""
    with _opened(path) as (archive, settings, value):
        instance = Instance(settings)
        tables = {role: archive[role] for role in instance.action_counts}
        for role, table in tables.items():
            fits = table.shape == (instance.steps, instance.size, instance.action_counts[role])
            if not (fits and table.min() >= 0 and np.abs(table.sum(-1) - 1).max() < 1e-9):
                raise ValueError(f"the {role}'s table does not hold chances for this game")
    return Solution(instance, value, tables)


def load_equilibrium_policy(path: FilePath, role: str) -> TablePolicy:
    """One seat's strategy from a solution file."""
    return load_solution(path).policy(role)


def _is_same(id: str, settings: PlatoonSettings) -> bool:
    return is_task(id) and platoon_settings(id).id == settings.id


def settings_for(
    id: str | None, env_config: Mapping[str, Any], policies: Iterable[str] = ()
) -> PlatoonSettings | None:
    """The solved game, if `id` or a policy names a solution file. Since an equilibrium plays no
    other game, `id`, `env_config` and any further solution have to agree with it."""
    solved = None
    for name in filter(is_solution_name, [id or "", *policies]):
        with _opened(name) as (_, settings, _):
            pass
        asked = platoon_settings(settings.id, settings.config, **env_config)
        if id is not None and not is_solution_name(id) and not _is_same(id, settings):
            raise UsageError(f"{name} is a solution of {settings.id}, so it cannot play {id}.")
        if not (same_game(asked, settings) and same_game(solved or settings, settings)):
            raise UsageError(
                f"{name} plays only with the settings {settings.config}. "
                "Leave out other settings, and solutions of other games."
            )
        solved = settings
    return solved
