"""Works out which env a command means, when a run folder or a solution file implies one."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from gymport.adapters.targets import names_code
from gymport.agents.run_folder.files import read_plan
from gymport.agents.solver import settings_for
from gymport.agents.training import is_run_folder, run_env
from gymport.envs.errors import UsageError


class Subject(NamedTuple):
    """The env, and the policy with its seat if the first argument was one."""

    target: str
    settings: dict[str, Any]
    policy: str | None = None
    role: str | None = None


def is_run(name: str) -> bool:
    return is_run_folder(name) or (name.endswith(".pt") and is_run_folder(Path(name).parent))


def trained_opponent(name: str) -> str | None:
    """The policy in the other seat of a run, unless that played uniformly."""
    opponent = read_plan(name).opponent if is_run(name) else None
    return None if opponent == "uniform" else opponent


def _is_path(name: str) -> bool:
    """An id may have a slash too, as `ALE/Pong-v5` has, but then it names no folder."""
    in_folder = len(Path(name).parts) > 1 and Path(name).parent.is_dir()
    is_other = names_code(name) or re.search(r"-v\d+$", name)
    return Path(name).is_dir() or (in_folder and not is_other)


def find_subject(name: str, settings: dict[str, Any], policies: Iterable[str | None]) -> Subject:
    """A trained policy plays with the env settings of its run, under those that are given."""
    named = [policy for policy in policies if policy]
    if solved := settings_for(name, settings, named):
        return Subject(solved.id, solved.config, name if Path(name).is_file() else None)
    if is_run(name):
        target, trained_settings, role = run_env(name)
        return Subject(target, trained_settings | settings, name, role)
    if _is_path(name):
        raise UsageError(f"{name} is not a run folder of `gymport train`.")
    for target, trained_settings, _ in map(run_env, filter(is_run, named)):
        if target == name:
            return Subject(name, trained_settings | settings)
    return Subject(name, settings)
