"""Works out which env a command means, when a stored policy implies one."""

import functools
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

import click

from gymport.adapters.naming import Target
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
        type=Target,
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
            from gymport.adapters.imports import choose_rllab

            choose_rllab(rllab)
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


def _take_stack(target: Target) -> None:
    """A stored policy gets the releases of its training, and so does its env."""
    from gymport.adapters.hook import settings
    from gymport.adapters.hook.loans import Loan
    from gymport.agents.loaders import loader_of

    loader = loader_of(target)
    if loader and not settings.current.is_read and (stack := loader.stack(target)):
        with Loan(is_for_env=True).opened() as loan:
            loan.follow(stack, target)
        settings.decide(is_read=True)


class Subject(NamedTuple):
    """The env, and the policy with its seat and opponent if the first argument was one."""

    target: str
    settings: dict[str, Any]
    policy: Target | None = None
    role: str | None = None
    opponent: Any = None


def _origin(target: Target) -> Any:
    from gymport.agents.loaders import loader_of

    loader = loader_of(target)
    return target.ask(loader.origin) if loader else None


def _check_is_env(target: Target) -> None:
    """An id may have a slash too, as `ALE/Pong-v5` has, but then it names no folder."""
    from gymport.adapters.targets import is_emulated
    from gymport.agents.loaders import holds_no_policy, loader_of

    path, wanted = target.path, Path(os.path.expanduser(target))
    if loader := loader_of(target):
        raise UsageError(
            f"{target} is {loader.kind}, which does not say what env it is for. Name the env, and "
            f"add --policy {target}"
        )
    is_id = re.search(r"-v\d+$", target) or is_emulated(target)
    if target.is_code or (is_id and not (path and path.is_file())):
        return
    if path:
        raise holds_no_policy(target)
    if wanted.suffix.lower() in (".pkl", ".pt", ".zip"):
        raise UsageError(f"There is no file {target}.")
    if len(wanted.parts) > 1 and wanted.parent.is_dir():
        raise UsageError(f"{target} is not a run folder of `gymport train`.")


def find_subject(
    target: Target, settings: dict[str, Any], policies: Iterable[Target | None] = ()
) -> Subject:
    """A trained policy plays with the env settings of its run, under those that are given."""
    from gymport.agents.solver import settings_for

    named = list(filter(None, policies))
    for one in target, *named:
        _take_stack(one)
    paths = [os.path.expanduser(one) for one in (target, *named)]
    if solved := settings_for(paths[0], settings, paths[1:]):
        return Subject(solved.id, solved.config, target if os.path.isfile(paths[0]) else None)
    if origin := _origin(target):
        return Subject(
            origin.target, origin.settings | settings, target, origin.role, origin.opponent
        )
    _check_is_env(target)
    for origin in filter(None, map(_origin, named)):
        if origin.target == target:
            return Subject(target, origin.settings | settings)
    return Subject(target, settings)
