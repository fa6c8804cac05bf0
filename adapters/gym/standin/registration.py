"""gym's registry, in the shape of every release, holding Gymnasium's envs and the user's."""

import copy
import importlib
import warnings
from typing import Any

import gymnasium
from gymnasium.envs.registration import parse_env_id

from ...legacy.settings import gym_api
from ...moved import moved_names
from .. import ids
from ..convention import parameters
from ..errors import Error, UnregisteredEnv
from ..incoming import gymnasium_spec
from .stock import CLASS_HOMES
from .wrappers import OrderEnforcing, TimeLimit

__all__ = ["EnvSpec", "load", "make", "register", "registry", "spec"]

_LIMIT_TAG = "wrapper_config.TimeLimit.max_episode_steps"
_SERVED_BY_GYMNASIUM = "gymport.adapters.gym.making:make_served"
_OURS = ("gym.envs.", _SERVED_BY_GYMNASIUM)
# Accepted for old code's sake. None has a bearing on an episode.
_WITHOUT_EFFECT = {"trials", "local_only", "disable_env_checker"}

load = ids.load_entry_point
__getattr__ = moved_names(__name__)


class EnvSpec:
    served_by: str | None = None
    max_episode_seconds = None  # gym 0.9's make reads it.

    def __init__(
        self,
        id: str,
        entry_point: Any = None,
        reward_threshold: float | None = None,
        nondeterministic: bool = False,
        max_episode_steps: int | None = None,
        order_enforce: bool = True,
        kwargs: dict[str, Any] | None = None,
        tags: dict[str, Any] | None = None,
        timestep_limit: int | None = None,
        **others: Any,
    ) -> None:
        for name in others.keys() - _WITHOUT_EFFECT:
            if others[name]:
                raise Error(f"The stand-in gym's register() does not take {name}. Leave it out.")
        self.id = id
        self.namespace, self.name, self.version = parse_env_id(id)
        self._env_name = self.name
        self.entry_point = self._entry_point = entry_point
        self.reward_threshold = reward_threshold
        self.nondeterministic = nondeterministic
        self.order_enforce = order_enforce
        self.kwargs = self._kwargs = dict(kwargs or {})
        self.trials = others.get("trials", 100)
        self.tags = dict(tags or {})
        self.max_episode_steps = max_episode_steps or timestep_limit or self.tags.get(_LIMIT_TAG)

    @classmethod
    def from_gymnasium(cls, new: Any, env_id: str | None = None) -> "EnvSpec":
        env_id = env_id or new.id
        made = cls(
            env_id,
            _SERVED_BY_GYMNASIUM,
            ids.THRESHOLDS.get(env_id, new.reward_threshold),
            new.nondeterministic,
            new.max_episode_steps,
            kwargs={**new.kwargs, **ids.UNCHANGED.get(env_id, {}), "gymnasium_id": new.id},
        )
        made.served_by = new.id
        return made

    @property
    def max_episode_steps(self) -> int | None:
        return self.tags.get(_LIMIT_TAG)

    @max_episode_steps.setter
    def max_episode_steps(self, steps: int | None) -> None:
        self.tags[_LIMIT_TAG] = steps

    timestep_limit = max_episode_steps

    def make(self, max_episode_steps: int | None = None, **kwargs: Any) -> Any:
        if self.entry_point is None:
            raise Error(f"{self.id} was registered without an entry point.")
        kwargs.pop("disable_env_checker", None)
        if kwargs.pop("new_step_api", False) and gym_api() == "0.21":
            raise Error("For five results from the stand-in gym, run with --gym-api 0.26.")
        made = copy.copy(self)
        made.tags = dict(self.tags)
        made.kwargs = made._kwargs = {**self.kwargs, **kwargs}
        create = load(self.entry_point)
        if max_episode_steps is not None:
            # Up to 0.21 every keyword went to the env; later this one set the limit.
            named, takes_any = parameters(create)
            is_classic = gym_api() == "0.21" and not str(self.entry_point).startswith(_OURS)
            if "max_episode_steps" in named or (takes_any and is_classic):
                made.kwargs["max_episode_steps"] = max_episode_steps
            else:
                made.max_episode_steps = max_episode_steps
        if self.served_by:
            ids.announce(self.id, self.served_by)
        env = create(**made.kwargs)
        env.unwrapped.spec = made
        if made.max_episode_steps is not None:
            return TimeLimit(env, made.max_episode_steps)
        return OrderEnforcing(env) if self.order_enforce else env

    def __repr__(self) -> str:
        return f"EnvSpec({self.id})"


class Registry(dict[str, EnvSpec]):
    """The dict of gym 0.26, with the methods of the object that came before it."""

    def __init__(self) -> None:
        super().__init__()
        self._shared: set[str] = set()
        importlib.import_module("gymport.envs")
        builtin = [s.id for s in gymnasium.registry.values() if _is_stock(s)]
        for env_id in (*builtin, *ids.UNCHANGED, *ids.CHANGES):
            self._adopt(env_id)

    @property
    def env_specs(self) -> "Registry":
        return self

    def all(self) -> Any:
        return self.values()

    def register(self, id: str, entry_point: Any = None, **kwargs: Any) -> None:
        added = EnvSpec(id, entry_point, **kwargs)
        if id in self:
            warnings.warn(f"{id} was registered already, and is replaced.", stacklevel=2)
        self[id] = added
        # Gymnasium's own ids keep their meaning there.
        if id in self._shared or id not in gymnasium.registry:
            self._shared.add(id)
            gymnasium.registry[id] = gymnasium_spec(added, added.max_episode_steps)

    def spec(self, id: str) -> EnvSpec:
        id = ids.import_prefix(id)
        if id not in self:
            self._adopt(id)
        if id not in self:
            raise UnregisteredEnv(str(ids.unknown_id(id, self)))
        return self[id]

    def make(self, id: str | EnvSpec, **kwargs: Any) -> Any:
        return (id if isinstance(id, EnvSpec) else self.spec(id)).make(**kwargs)

    def _adopt(self, env_id: str) -> None:
        served_by = None if env_id in self._shared else ids.find_id(env_id)
        if served_by is None:
            return
        new = gymnasium.registry[served_by]
        self[env_id] = adopted = EnvSpec.from_gymnasium(new, env_id)
        module, _, name = str(new.entry_point).partition(":")
        if module == f"gymnasium.envs.{CLASS_HOMES.get(name)}":
            # As gym spelt it, since packages pick specs by this and register variants of them.
            family = CLASS_HOMES[name].partition(".")[0]
            adopted.entry_point = adopted._entry_point = f"gym.envs.{family}:{name}"
            del adopted.kwargs["gymnasium_id"]


def _is_stock(new: Any) -> bool:
    families = ("classic_control", "toy_text", "box2d")
    return str(new.entry_point).startswith(tuple(f"gymnasium.envs.{name}" for name in families))


registry = Registry()
register, spec, make = registry.register, registry.spec, registry.make
