"""Works out which env a command means, when a stored policy implies one."""

import functools
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

import click

from gymport.common.errors import UsageError
from gymport.common.trust import trusting

POLICY_HELP = (
    "a scripted name, file.py:callable, a run folder, a weight file, a solution, a mixture, "
    "a model of SB3 or stable-baselines 2, or an rllab snapshot"
)

Command = Callable[..., Any]


def seat_options(command: Command) -> Command:
    """`--role` and `--opponent`."""
    role = click.option(
        "--role",
        help="A seat of a game for several players, such as attacker.  [default: the first]",
    )
    opponent = click.option(
        "--opponent",
        metavar="POLICY",
        help="The other seats.  [default: the one that the run trained against, or uniform]",
    )
    return role(opponent(command))


def rllab_option(command: Command) -> Command:
    """`--rllab`, which means what it does for `gymport run`."""

    @click.option(
        "--rllab",
        metavar="auto|builtin|PATH",
        help="Which rllab opens a snapshot or an env's file: the project's copy if it has one "
        "(auto, the default), gymport's own, or the copy in PATH.",
    )
    @functools.wraps(command)
    def choosing(*, rllab: str | None, **options: Any) -> Any:
        if rllab is not None:
            from gymport.adapters.imports import legacy_imports

            legacy_imports(rllab=rllab)
        return command(**options)

    return choosing


def trust_option(command: Command) -> Command:
    """`--trust`."""

    @click.option("--trust", is_flag=True, help="Let a policy's file run any code that it names.")
    @functools.wraps(command)
    def allowing(*, trust: bool, **options: Any) -> Any:
        with trusting(trust):
            return command(**options)

    return allowing


def _take_stack(name: str) -> None:
    """A stored policy gets the releases of its training, and so does its env."""
    from gymport.adapters.hook import activation, settings
    from gymport.adapters.hook.reading.deciding import stack_of_pins
    from gymport.adapters.rllab.experiments.snapshots.finding import find_snapshot
    from gymport.adapters.runs.record import find_record
    from gymport.common.sb2_models import is_sb2_file, sb2_pins
    from gymport.common.sb3_models import is_model_file, pins_of

    path = Path(os.path.expanduser(name))
    if not os.path.exists(path) or settings.current.is_read:
        return
    if is_model_file(path):
        stack = stack_of_pins(pins) if (pins := pins_of(path)) else None
    elif is_sb2_file(path):
        stack = stack_of_pins(sb2_pins(path))
    else:
        record = find_record(path) if path.suffix != ".pt" and find_snapshot(path) else None
        stack = record.stack if record else None
    if stack is not None:
        activation.use_stack(stack)
        settings.decide(is_read=True)


class Subject(NamedTuple):
    """The env, and the policy with its seat and opponent if the first argument was one."""

    target: str
    settings: dict[str, Any]
    policy: str | None = None
    role: str | None = None
    opponent: Any = None


def _origin(name: str) -> Any:
    from gymport.agents.loaders import loader_of
    from gymport.common.names import existing_path

    path = existing_path(name)
    loader = path and loader_of(path)
    return loader.origin(path) if path and loader else None


def _check_is_env(name: str) -> None:
    """An id may have a slash too, as `ALE/Pong-v5` has, but then it names no folder."""
    from gymport.adapters.targets import is_emulated
    from gymport.agents.loaders import holds_no_policy, loader_of
    from gymport.common.names import existing_path, names_code

    path, wanted = existing_path(name), Path(os.path.expanduser(name))
    if path and (loader := loader_of(path)):
        raise UsageError(
            f"{name} is {loader.kind}, which does not say what env it is for. Name the env, and "
            f"add --policy {name}"
        )
    is_id = re.search(r"-v\d+$", name) or is_emulated(name)
    if names_code(name) or (is_id and not (path and path.is_file())):
        return
    if path:
        raise holds_no_policy(name)
    if wanted.suffix.lower() in (".pkl", ".pt", ".zip"):
        raise UsageError(f"There is no file {name}.")
    if len(wanted.parts) > 1 and wanted.parent.is_dir():
        raise UsageError(f"{name} is not a run folder of `gymport train`.")


def find_subject(
    name: str, settings: dict[str, Any], policies: Iterable[str | None] = ()
) -> Subject:
    """A trained policy plays with the env settings of its run, under those that are given."""
    from gymport.agents.solver import settings_for

    named = [os.path.expanduser(policy) for policy in policies if policy]
    for one in name, *named:
        _take_stack(one)
    if solved := settings_for(os.path.expanduser(name), settings, named):
        is_solution = os.path.isfile(os.path.expanduser(name))
        return Subject(solved.id, solved.config, name if is_solution else None)
    if origin := _origin(name):
        return Subject(
            origin.target, origin.settings | settings, name, origin.role, origin.opponent
        )
    _check_is_env(name)
    for origin in filter(None, map(_origin, named)):
        if origin.target == name:
            return Subject(name, origin.settings | settings)
    return Subject(name, settings)
