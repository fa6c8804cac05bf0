"""What a run trains, and how. A run folder stores it as config.json."""

import ast
import contextlib
import functools
import json
import os
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

import gymnasium

from gymport.adapters.gym.ids import find_id, old_id
from gymport.adapters.naming import Target
from gymport.common.arguments import one_of, whole_number
from gymport.common.errors import UsageError
from gymport.common.formats import check_format
from gymport.common.policy import Policy, weighted_mix
from gymport.common.sides import ROLES
from gymport.envs.registry import LISTINGS

from ..games.opening import Game, name_of_game, open_game
from ..ppo import PPOConfig
from .defaults import default_env_settings, own_settings, seat_settings, tuned_settings

FORMAT_VERSION = 3
_LIVE_PREFIX = "a policy given in Python: "

# A name, or a mix as a list of [name, chance].
Opponent = str | list[list[Any]]


class _LiveName(str):
    """What a plan stores for a callable. Until then, it carries the callable."""

    policy: Policy

    def __deepcopy__(self, memo: Any) -> "_LiveName":
        return self


def live_policy(name: str) -> Policy | None:
    """The callable behind an opponent's name, if it was given as one."""
    if not name.startswith(_LIVE_PREFIX):
        return None
    if not isinstance(name, _LiveName):
        raise UsageError(
            f"This run's opponent was {name}, which a run folder cannot hold. Give it again, "
            "as in train(..., opponent=policy, resume=True)."
        )
    return name.policy


def with_names(opponent: Opponent, change: Callable[[str], str]) -> Opponent:
    """The opponent, with `change` applied to each of its names."""
    if isinstance(opponent, str):
        return change(opponent)
    return [[change(name), chance] for name, chance in opponent]


@dataclass(frozen=True)
class Plan:
    target: str
    env: dict[str, Any]
    seed: int
    role: str | None
    opponent: Opponent | None
    self_play: bool
    ppo: PPOConfig

    @property
    def core_id(self) -> str | None:
        return core_id(self.target)

    @functools.cached_property
    def named(self) -> Target:
        return Target(self.target)

    def to_json(self) -> str:
        env = storable_settings(self.env)
        return json.dumps(
            {"format_version": FORMAT_VERSION} | asdict(self) | {"env": env}, indent=2
        )

    @classmethod
    def from_json(cls, text: str) -> "Plan":
        stored = json.loads(text)
        version = stored.pop("format_version")
        check_format("This run folder", version, FORMAT_VERSION)
        if version == 1 and old_id(stored["target"]):
            # Such an id then meant its successor: a run on Ant-v2 saw the 27 numbers of Ant-v4.
            stored["target"] = find_id(stored["target"]) or stored["target"]
        env = restored_settings(stored["env"])
        return cls(**stored | {"env": env, "ppo": PPOConfig.from_settings(stored["ppo"])})


def core_id(target: str) -> str | None:
    """The main id of a core env, under whichever name it was asked for."""
    name = target.removeprefix("gymport.envs:")
    return (LISTINGS[name].alias_of or name) if name in LISTINGS else None


def game_of(target: str, env: Mapping[str, Any]) -> Game:
    """The game of a run in a seat. The platoon's own takes Gymnasium's arguments apart."""
    return open_game(target, own_settings(env) if core_id(target) else env)


def make_plan(
    target: Any,
    env_settings: Mapping[str, Any],
    config: Mapping[str, Any],
    seed: int,
    role: str | None,
    opponent: Any,
    self_play: bool,
) -> Plan:
    """Fill in the defaults, and anchor paths so that the run works from any folder."""
    one_of("role", role, (None, *ROLES))
    opponent = None if opponent is None else _stored_opponent(opponent)
    if self_play and (role or opponent):
        raise UsageError("Self-play trains both seats, so it takes no role and no opponent.")
    if not isinstance(target, str):
        target, role = name_of_game(target), role or (None if self_play else "defender")
    if role or opponent:
        role, opponent = role or "defender", opponent or "uniform"
    env = default_env_settings(core_id(target)) | dict(env_settings)
    if env.get("data_dir") is not None and core_id(target):
        env["data_dir"] = os.path.abspath(str(env["data_dir"]))
    if role or self_play:
        tuned = seat_settings(game_of(target, env), role, self_play)
    else:
        tuned = tuned_settings(core_id(target), env, None, False)
    ppo = PPOConfig.from_settings(tuned, config)
    if ppo.num_episodes_train and "steps" not in config:
        steps = ppo.num_episodes_train * ppo.num_steps_trajectory
        ppo = PPOConfig.from_settings(asdict(ppo), {"steps": steps})
    seed = whole_number("seed", seed, 0, 2**128)
    return Plan(_anchored(target), env, seed, role, opponent, self_play, ppo)


def _stored_opponent(given: Any) -> Opponent:
    if not isinstance(given, list | tuple | Mapping):
        return _name_of(given)
    members, chances = weighted_mix(given)
    return [[_name_of(one), chance] for one, chance in zip(members, chances.tolist(), strict=True)]


def _name_of(policy: Any) -> str:
    if isinstance(policy, str | os.PathLike):
        return _anchored(os.fspath(policy))
    if not callable(policy):
        raise UsageError(
            "An opponent is a policy's name or path, a callable policy, or a list of "
            f"(opponent, weight), not {policy!r}."
        )
    name = _LiveName(_LIVE_PREFIX + getattr(policy, "__name__", type(policy).__name__))
    name.policy = policy
    return name


def _anchored(name: str) -> str:
    if Target(name).is_code:
        return name_of_game(name)
    is_file = os.path.isfile(name) or any(
        os.path.isfile(os.path.join(name, mark)) for mark in ("config.json", "mixture.json")
    )
    return os.path.abspath(name) if is_file and name not in gymnasium.registry else name


def storable_settings(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _storable(name, value) for name, value in settings.items()}


def restored_settings(stored: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _restored(value) for name, value in stored.items()}


def _storable(name: str, value: Any) -> Any:
    """JSON would turn a tuple into a list and a number key into text. Those go as literals."""
    with contextlib.suppress(TypeError, ValueError):
        if _restored(json.loads(json.dumps(value))) == value:
            return value
    with contextlib.suppress(ValueError, SyntaxError):
        if ast.literal_eval(repr(value)) == value:
            return {"python_literal": repr(value)}
    raise UsageError(f"The env setting {name} must be plain data, so that the run can store it.")


def _restored(value: Any) -> Any:
    is_literal = isinstance(value, dict) and list(value) == ["python_literal"]
    return ast.literal_eval(value["python_literal"]) if is_literal else value
