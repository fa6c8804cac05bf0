"""The table of stored policies: how to know each kind, load it, and find the env it came from.

Every command, `seat` and the retro displays reach it through `lookup.find_policy`. A new kind of
file or folder needs one line in `LOADERS`.
"""

import functools
import os
import zipfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import gymnasium

from gymport.adapters.hook.loans import Loan
from gymport.adapters.hook.reading.deciding import stack_of_pins
from gymport.adapters.hook.stack import Stack
from gymport.adapters.naming import Target
from gymport.adapters.runs.record import find_record
from gymport.common.errors import UsageError
from gymport.common.names import find_policy
from gymport.common.notices import notice
from gymport.common.policy import Policy, weighted_mix
from gymport.common.sb2_models import Sb2Policy, is_sb2_file, sb2_pins
from gymport.common.sb3_models import (
    ModelPolicy,
    is_model_file,
    load_model,
    load_statistics,
    pins_of,
)
from gymport.common.sides import side_of
from gymport.envs.platoon.game import PlatoonGame

from .mixtures import is_mixture, load_mixture, mixture_file, mixture_game
from .run_folder.files import (
    CONFIG,
    is_run_folder,
    judged_env,
    load_trained_policy,
    stored_plan,
)
from .run_folder.plan import with_names
from .run_folder.relocation import relocated
from .scripted.platoon import is_platoon, settings_of


@dataclass(frozen=True)
class Origin:
    """The env in which a stored policy was made, and its seat there."""

    target: Target
    settings: dict[str, Any] = field(default_factory=dict)
    role: str | None = None
    opponent: Any = None  # A name, or a list of names with their weights.


@dataclass(frozen=True)
class Loader:
    kind: str
    #: Whether an existing path is of this kind. It runs no code from the path.
    takes: Callable[[Target], bool]
    #: The policy for an env or game, and a role in it or None.
    load: Callable[[Target, Any, Any], Policy]
    #: None if the path does not say which env it is for.
    origin: Callable[[Target], Origin | None] = lambda target: None
    #: The releases of its training, if it says and they are old.
    stack: Callable[[Target], Stack | None] = lambda target: None


def spaces_of(env: Any, role: Any = None) -> tuple[gymnasium.Space, gymnasium.Space]:
    """What a player observes and acts in, given an env, or a game and the player's role."""
    if isinstance(env, gymnasium.Env) and (role is None or not is_platoon(env)):
        return env.observation_space, env.action_space
    if is_platoon(env) and not hasattr(env, "possible_agents"):
        game = PlatoonGame(settings_of(env).id, settings_of(env).config)
        return game.observation_spaces[role or "defender"], game.action_spaces[role or "defender"]
    agent = env.possible_agents[0] if role is None else role
    return env.observation_space(agent), env.action_space(agent)


def _is_archive(path: Path, suffix: str, member: str) -> bool:
    """By its content, or by its name, so that a damaged one gets its own loader's message."""
    try:
        with zipfile.ZipFile(path) as archive:
            if any(Path(name).name == member for name in archive.namelist()):
                return True
    except (OSError, zipfile.BadZipFile):
        pass
    return path.is_file() and path.suffix.lower() == suffix


def _load_trained(path: Path, env: Any, role: Any) -> Policy:
    policy = load_trained_policy(path, side_of(env, role), any_seat=not is_platoon(env))
    from .ppo.spaces import describe  # It needs PyTorch, whose absence the line above explains.

    # The spaces of a game depend on the seat, and its masks give a misfit away.
    is_alone = isinstance(env, gymnasium.Env) and role is None
    if is_alone and describe(policy.action_space) != describe(env.action_space):
        raise UsageError(
            f"{path} was trained on {policy.actor.inputs} observed values and "
            f"{policy.action_space}, but the env takes actions in {env.action_space}. "
            "Use the env and settings of its training."
        )
    return policy


def _run_origin(path: Path) -> Origin | None:
    folder = path if path.is_dir() else path.parent
    if not is_run_folder(folder):
        return None
    written, _, written_in = stored_plan(folder)
    plan = relocated(written, folder, written_in)
    spelt_out = {written.target, *weighted_mix(written.opponent or "")[0]}

    def stored(name: str) -> Target:
        return Target.stored(name, folder / CONFIG, name in spelt_out and os.path.isabs(name))

    (target, settings, role), opponent = judged_env(plan), plan.opponent
    return Origin(stored(target), settings, role, opponent and with_names(opponent, stored))


def _load_equilibrium(path: Path, env: Any, role: Any) -> Policy:
    from .solver import load_equilibrium_policy

    return load_equilibrium_policy(path, role or "defender")


def _load_sb3(path: Path, env: Any, role: Any) -> Policy:
    return _fitted(ModelPolicy(load_model(path), scale=load_statistics(path)), path, env, role)


def _load_sb2(path: Path, env: Any, role: Any) -> Policy:
    return _fitted(Sb2Policy(path), path, env, role)


def _fitted(policy: ModelPolicy, path: Path, env: Any, role: Any) -> Policy:
    if policy.scale:
        notice(f"Observations are scaled by the statistics in {policy.scale.path}.")
    spaces = spaces_of(env, role)
    if not policy.fits(*spaces):
        own = policy.model.observation_space, policy.model.action_space
        on_pad = isinstance(own[1], gymnasium.spaces.MultiBinary)
        raise UsageError(
            f"{path} observes {own[0]} and acts in {own[1]}, but the env has {spaces[0]} and "
            f"{spaces[1]}. Use the env and wrappers of its training"
            + (", or --gamepad if it was trained in the retro pipeline." if on_pad else ".")
        )
    return policy


def _load_snapshot(target: Target, env: Any, role: Any) -> Policy:
    from gymport.adapters.rllab.experiments.snapshots.replay import SnapshotPolicy

    with Loan().opened() as loan:
        policy = SnapshotPolicy(target.snapshot, loan, *spaces_of(env, role), env)
    del target.snapshot  # The policy is the last part that a command reads.
    return loan.lend_to(policy)


def _snapshot_origin(target: Target) -> Origin:
    from gymport.adapters.rllab.experiments.snapshots.replay import path_length

    length = path_length(target.snapshot)
    return Origin(target, {} if length is None else {"max_episode_steps": length})


def _snapshot_stack(target: Target) -> Stack | None:
    record = find_record(_path(target))
    return record.stack if record else None


def _mixture_origin(target: Target) -> Origin:
    game, settings = mixture_game(_path(target))
    return Origin(Target.stored(game, mixture_file(_path(target)), os.path.isabs(game)), settings)


def _path(target: Target) -> Path:
    return target.path or Path(target)


def _by_path(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda target, *rest: function(_path(target), *rest)


def _stack_by(pins_of: Callable[[Path], Mapping[str, str]]) -> Callable[[Target], Stack | None]:
    return lambda target: stack_of_pins(pins) if (pins := pins_of(_path(target))) else None


# The first that takes a path loads it.
LOADERS = (
    Loader(
        "a mixture",
        _by_path(is_mixture),
        _by_path(functools.partial(load_mixture, find=find_policy)),
        _mixture_origin,
    ),
    Loader(
        "a run folder of `gymport train`",
        _by_path(is_run_folder),
        _by_path(_load_trained),
        _by_path(_run_origin),
    ),
    Loader(
        "a stable-baselines 2 model",
        _by_path(is_sb2_file),
        _by_path(_load_sb2),
        stack=_stack_by(sb2_pins),
    ),
    Loader(
        "an SB3 model",
        _by_path(lambda x: is_model_file(x) or x.suffix.lower() == ".zip"),
        _by_path(_load_sb3),
        stack=_stack_by(lambda x: pins_of(x) if is_model_file(x) else {}),
    ),
    Loader(
        "a weight file",
        _by_path(lambda x: _is_archive(x, ".pt", "data.pkl")),
        _by_path(_load_trained),
        _by_path(_run_origin),
    ),
    Loader(
        "a solution",
        _by_path(lambda x: _is_archive(x, ".npz", "header.npy")),
        _by_path(_load_equilibrium),
    ),
    Loader(
        "an rllab snapshot",
        lambda target: target.snapshot_file is not None,
        _load_snapshot,
        _snapshot_origin,
        _snapshot_stack,
    ),
)


def loader_of(target: Target) -> Loader | None:
    """The loader for a target that is a stored policy."""
    return target.ask(_find_loader)


def _find_loader(target: Target) -> Loader | None:
    if target.path is None or target.path.suffix == ".py":
        return None
    return next((loader for loader in LOADERS if loader.takes(target)), None)


def holds_no_policy(name: str) -> UsageError:
    *kinds, last = (loader.kind for loader in LOADERS)
    return UsageError(f"{name} is not {', '.join(kinds)} or {last}.")
