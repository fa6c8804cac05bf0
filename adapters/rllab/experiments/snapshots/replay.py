"""The env and the policy of a snapshot, for the commands that play and measure them."""

import contextlib
import importlib
import importlib.util
import json
import math
import sys
from collections.abc import Iterator
from numbers import Real
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

from gymport.common.errors import UsageError
from gymport.common.streams import PrivateStreams
from gymport.common.trust import is_trusted, is_within

from ....hook import activation, settings
from ....hook.loans import Loan
from ....hook.preparation import prepare_for_named
from ....hook.reading.program import Program
from ....hook.rllab_choice import AUTO, BUILTIN, hosted_rllab, look_near
from ....runs.record import find_record
from ...bridge.incoming import proxy_layers
from ...bridge.space_conversion import translate
from .policy_reader import NeedsCode, read_policy
from .records import Description, Record, numpy_value, records_in
from .restoring import restore_part

# Commands give the env the seed itself, and the global generators the seed plus 2**32.
_POLICY_STREAM = 2**33

_sessions = contextlib.ExitStack()


def _is_hosted(snapshot: Description, loan: Loan) -> bool:
    """Whether a project's own rllab opens this snapshot, as it would run a script in its place."""
    settings.decide(uses_rllab=True)
    # Code that lies beside a snapshot may have come with it.
    look_near(snapshot.path if is_trusted() else Path.cwd() / snapshot.path.name)
    if snapshot.is_ours and settings.current.rllab == AUTO:
        settings.decide(rllab=BUILTIN)
    loan.search_first(Path.cwd())
    return hosted_rllab() is not None and not snapshot.is_ours


def _borrow_stack(snapshot: Description, modules: set[str], loan: Loan) -> None:
    """That of the run's record, or else that of the project's code which the snapshot names."""
    project = Program("", sys.path, as_module=True)
    names = sorted(x for x in modules if not is_within(x, ("rllab", "sandbox.rocky")))
    if record := find_record(snapshot.path):
        loan.follow(record.stack, snapshot.path.name)
    elif source := next(filter(None, map(project.find, names)), None):
        prepare_for_named(source.path, loan)


def _find_modules(modules: set[str], snapshot: Path) -> None:
    """rllab wrote its runs below the project's folder, so that is among a snapshot's parents."""
    roots = {module.partition(".")[0] for module in modules} - sys.modules.keys()
    for root in sorted(filter(str.isidentifier, roots)):
        if importlib.util.find_spec(root) is None:
            parents = snapshot.resolve().parents
            homes = [x for x in parents if (x / root).is_dir() or (x / f"{root}.py").is_file()]
            sys.path += map(str, homes[:1])


def _in_session() -> Any:
    """A TensorFlow policy is built and played in the default session, which therefore stays."""
    tf = importlib.import_module("tensorflow")
    if tf.get_default_session() is None:
        _sessions.enter_context(tf.Session())
    # A second policy would ask for the names of the first one's variables.
    is_taken = bool(tf.global_variables())
    return tf.variable_scope(None, "snapshot") if is_taken else contextlib.nullcontext()


def _restored(snapshot: Description, key: str, method: str, loan: Loan) -> Any:
    hosted = _is_hosted(snapshot, loan)
    modules = {record.module for record in records_in([snapshot.part(key)])}
    may_choose = loan.switch_on(Path.cwd(), is_old=True) and not settings.current.is_read
    if is_trusted():
        _find_modules(modules, snapshot.path)
    if may_choose:
        _borrow_stack(snapshot, modules, loan)
    has_graph = hosted and any(x.startswith(("sandbox.rocky.tf.", "tensorflow")) for x in modules)
    if has_graph and not settings.current.tf1:
        activation.assume("tensorflow", "1.15.5", f"{snapshot.path.name} holds a graph")
    scope = _in_session() if has_graph else contextlib.nullcontext()
    with scope, contextlib.redirect_stdout(sys.stderr):  # rllab's constructors log their spaces.
        part = restore_part(snapshot, key, hosted)
    if not hasattr(part, method):
        raise UsageError(f"{snapshot.path} has no {key}: it holds a {type(part).__name__}.")
    return part


def load_env(snapshot: Description, loan: Loan) -> Any:
    """The snapshot's own env. It records nothing into the folder of its run."""
    env = _restored(snapshot, "env", "step", loan)
    # rllab's own GymEnv has no way to seed the gym env in it.
    inner = (getattr(layer, "env", None) for layer in proxy_layers(env))
    seed = next((x.seed for x in inner if x is not None and hasattr(x, "seed")), None)
    if seed and not hasattr(env, "seed"):
        env.seed = seed
    return env


def _plain(value: Any) -> Any:
    return numpy_value(value) if isinstance(value, Record) else value


def _state(snapshot: Description, key: str) -> dict[str, Any]:
    part = snapshot.content.get(key) if isinstance(snapshot.content, dict) else None
    state = getattr(part, "state", None)
    return state if isinstance(state, dict) else {}


def _logged_lengths(folder: Path) -> list[Any]:
    """Each `max_path_length` in the settings that a launcher has logged."""
    found: list[Any] = []

    def collect(settings: dict[str, Any]) -> None:
        found.extend(filter(None, [settings.get("max_path_length")]))

    for name in "params.json", "variant.json":
        with contextlib.suppress(OSError, ValueError):
            json.loads((folder / name).read_bytes(), object_hook=collect)
    return found


def path_length(snapshot: Description) -> int | None:
    """The `max_path_length` at which the run cut its episodes, if it or its folder says."""
    state = _state(snapshot, "algo")
    stored = state | state.get("__kwargs", {}) | state.get("__attributes", {})
    length = _plain(stored.get("max_path_length"))
    if length is None and (logged := _logged_lengths(snapshot.path.parent)):
        length = logged[0] if logged.count(logged[0]) == len(logged) else None
    steps = float(length) if isinstance(length, Real) else math.inf
    return math.ceil(steps) if 0 < steps < math.inf else None


def _normalizers(snapshot: Description) -> Iterator[dict[str, Any]]:
    """The state of each `normalize` around the snapshot's env."""
    state: Any = _state(snapshot, "env")
    while isinstance(state, dict) and state.get("__args"):
        if "_obs_mean" in state and len(state["__args"]) > 2:
            yield state
        state = getattr(state["__args"][0], "state", None)


def _outline(space: Any) -> tuple[str, int]:
    return ("Discrete" if hasattr(space, "n") else "other", int(space.flat_dim))


class SnapshotPolicy:
    """Plays a snapshot's policy in a Gymnasium env with these spaces.

    It draws its actions as in training, or without `sample` takes the most likely one. If it was
    trained under `normalize`, it scales what goes in and out as that did, unless `env` does so.
    """

    def __init__(
        self,
        snapshot: Description,
        loan: Loan,
        observation_space: gymnasium.Space,
        action_space: gymnasium.Space,
        env: Any = None,
    ) -> None:
        path = snapshot.path
        self.policy, self.sample = _policy_of(snapshot, loan), True
        self._observations = translate(observation_space)
        self._actions = translate(action_space, for_actions=True)
        self._check_fit(path, observation_space, action_space)
        self._streams: Any = contextlib.nullcontext()
        self._bounds: Any = None
        self._statistics: Any = None
        layers = proxy_layers(getattr(getattr(env, "unwrapped", None), "rllab_env", None))
        normalizers = [vars(x) for x in layers if hasattr(x, "_normalize_obs")]
        for state in _normalizers(snapshot):
            if isinstance(action_space, gymnasium.spaces.Box) and not normalizers:
                self._bounds = self._finite_bounds(path, action_space)
            if state["__args"][2] and not any(one["_normalize_obs"] for one in normalizers):
                self._statistics = _plain(state["_obs_mean"]), _plain(state["_obs_var"])

    def _check_fit(self, path: Path, observation_space: Any, action_space: Any) -> None:
        if getattr(self.policy, "_env_spec", None) is None:
            return
        own = self.policy.observation_space, self.policy.action_space
        given = self._observations.space, self._actions.space
        if list(map(_outline, own)) != list(map(_outline, given)):
            raise UsageError(
                f"The policy in {path} observes {own[0]} and acts in {own[1]}, but the env has "
                f"{observation_space} and {action_space}. Use the env and settings of its training."
            )

    @staticmethod
    def _finite_bounds(path: Path, space: gymnasium.spaces.Box) -> tuple[Any, Any]:
        if not space.is_bounded():
            raise UsageError(
                f"The policy in {path} was trained under normalize, which cannot scale its actions "
                f"to {space}. Use the env of its training."
            )
        return space.low.ravel(), space.high.ravel()

    def reset(self, seed: int | None = None) -> None:
        if seed is not None:
            self._streams = PrivateStreams(seed + _POLICY_STREAM)
        self.policy.reset()

    def __call__(self, observation: Any) -> Any:
        seen = self._observations.to_rllab(observation)
        if self._statistics is not None:
            mean, variance = self._statistics
            seen = (np.ravel(seen) - mean) / (np.sqrt(variance) + 1e-8)
        with self._streams:
            action, info = self.policy.get_action(seen)
        if not self.sample:
            action = np.argmax(info["prob"]) if "prob" in info else info.get("mean", action)
        if self._bounds is not None:
            low, high = self._bounds
            action = np.clip(low + (np.ravel(action) + 1.0) * 0.5 * (high - low), low, high)
        if hasattr(self._actions.space, "low"):
            action = np.reshape(action, self._actions.space.shape)
        return self._actions.to_gymnasium(action)


def _policy_of(snapshot: Description, loan: Loan) -> Any:
    if not _is_hosted(snapshot, loan):  # A project may have changed the stock policies.
        with contextlib.suppress(NeedsCode):
            return read_policy(snapshot)
    return _restored(snapshot, "policy", "get_action", loan)
