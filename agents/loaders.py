"""The table of stored policies: how to know each kind, load it, and find the env it came from.

Every command, `seat` and the retro displays reach it through `lookup.find_policy`. A new kind of
file or folder needs one line in `LOADERS`.
"""

import contextlib
import functools
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import gymnasium

from gymport.adapters.rllab.experiments.snapshots.finding import find_snapshot
from gymport.common.errors import UsageError
from gymport.common.names import find_policy
from gymport.common.notices import notice
from gymport.common.policy import Policy
from gymport.common.sb2_models import Sb2Policy, is_sb2_file
from gymport.common.sb3_models import ModelPolicy, is_model_file, load_model, load_statistics
from gymport.common.sides import side_of
from gymport.common.trust import is_trusted
from gymport.envs.platoon.game import PlatoonGame

from .mixtures import is_mixture, load_mixture, mixture_game
from .run_folder.files import is_run_folder, load_trained_policy, read_plan, run_env
from .scripted.platoon import is_platoon, settings_of


@dataclass(frozen=True)
class Origin:
    """The env in which a stored policy was made, and its seat there."""

    target: str
    settings: dict[str, Any] = field(default_factory=dict)
    role: str | None = None
    opponent: Any = None  # A name, or a list of names with their weights.


@dataclass(frozen=True)
class Loader:
    kind: str
    #: Whether an existing path is of this kind. It runs no code from the path.
    takes: Callable[[Path], bool]
    #: The policy for an env or game, and a role in it or None.
    load: Callable[[Path, Any, Any], Policy]
    #: None if the path does not say which env it is for.
    origin: Callable[[Path], Origin | None] = lambda path: None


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
    if not is_run_folder(path if path.is_dir() else path.parent):
        return None
    return Origin(*run_env(path), read_plan(path).opponent)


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


def _load_snapshot(path: Path, env: Any, role: Any) -> Policy:
    from gymport.adapters.hook.activation import is_active
    from gymport.adapters.hook.preparation import activated_for
    from gymport.adapters.hook.rllab_choice import find_copy
    from gymport.adapters.rllab.experiments.snapshots.replay import SnapshotPolicy

    # A hosted rllab imports as it goes, so it keeps the hook.
    keeps_hook = is_active() or is_trusted() or find_copy(Path.cwd())
    with contextlib.nullcontext() if keeps_hook else activated_for(Path.cwd() / "<snapshot>"):
        return SnapshotPolicy(find_snapshot(path) or path, *spaces_of(env, role), env)


def _snapshot_origin(path: Path) -> Origin:
    from gymport.adapters.rllab.experiments.snapshots.replay import path_length

    length = path_length(find_snapshot(path) or path)
    return Origin(str(path), {} if length is None else {"max_episode_steps": length})


# The first that takes a path loads it.
LOADERS = (
    Loader(
        "a mixture",
        is_mixture,
        functools.partial(load_mixture, find=find_policy),
        lambda path: Origin(*mixture_game(path)),
    ),
    Loader("a run folder of `gymport train`", is_run_folder, _load_trained, _run_origin),
    Loader("a stable-baselines 2 model", is_sb2_file, _load_sb2),
    Loader("an SB3 model", lambda x: is_model_file(x) or x.suffix.lower() == ".zip", _load_sb3),
    Loader(
        "a weight file", lambda x: _is_archive(x, ".pt", "data.pkl"), _load_trained, _run_origin
    ),
    Loader("a solution", lambda x: _is_archive(x, ".npz", "header.npy"), _load_equilibrium),
    Loader("an rllab snapshot", lambda x: bool(find_snapshot(x)), _load_snapshot, _snapshot_origin),
)


def loader_of(path: Path) -> Loader | None:
    """The loader for an existing file or folder."""
    if path.suffix == ".py":
        return None
    return next((loader for loader in LOADERS if loader.takes(path)), None)


def holds_no_policy(name: str) -> UsageError:
    *kinds, last = (loader.kind for loader in LOADERS)
    return UsageError(f"{name} is not {', '.join(kinds)} or {last}.")
