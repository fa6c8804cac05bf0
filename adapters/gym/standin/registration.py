"""gym's registry, in the shape of every release, holding Gymnasium's envs and the user's."""

import copy
import importlib
import warnings
from typing import Any

import gymnasium
from gymnasium.envs.registration import parse_env_id

from gymport.envs.errors import unknown_name

from ..convention import parameters
from ..ids import CHANGES, UNCHANGED, announce, find_id, import_prefix, load_entry_point
from ..incoming import gymnasium_spec
from .error import Error, UnregisteredEnv
from .wrappers import OrderEnforcing, TimeLimit

__all__ = ["EnvSpec", "load", "make", "register", "registry", "spec"]

_LIMIT_TAG = "wrapper_config.TimeLimit.max_episode_steps"
_SERVED_BY_GYMNASIUM = f"{__package__}.builtin:make_builtin"
# Accepted for old code's sake. None has a bearing on an episode.
_WITHOUT_EFFECT = {"trials", "local_only", "disable_env_checker"}

load = load_entry_point


class EnvSpec:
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
        return cls(
            env_id,
            _SERVED_BY_GYMNASIUM,
            new.reward_threshold,
            new.nondeterministic,
            new.max_episode_steps,
            kwargs={**new.kwargs, **UNCHANGED.get(env_id, {}), "gymnasium_id": new.id},
        )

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
        made = copy.copy(self)
        made.tags = dict(self.tags)
        made.kwargs = made._kwargs = {**self.kwargs, **kwargs}
        create = load(self.entry_point)
        if max_episode_steps is not None:
            # Up to 0.21 every keyword went to the env; later this one set the limit.
            if "max_episode_steps" in parameters(create)[0]:
                made.kwargs["max_episode_steps"] = max_episode_steps
            else:
                made.max_episode_steps = max_episode_steps
        if self.entry_point == _SERVED_BY_GYMNASIUM:
            announce(self.id, self.kwargs["gymnasium_id"])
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
        for env_id in (*builtin, *UNCHANGED, *CHANGES):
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
        id = import_prefix(id)
        if id not in self:
            self._adopt(id)
        if id not in self:
            raise UnregisteredEnv(str(unknown_name("env id", id, self)))
        return self[id]

    def make(self, id: str | EnvSpec, **kwargs: Any) -> Any:
        return (id if isinstance(id, EnvSpec) else self.spec(id)).make(**kwargs)

    def _adopt(self, env_id: str) -> None:
        served_by = None if env_id in self._shared else find_id(env_id)
        if served_by is not None:
            self[env_id] = EnvSpec.from_gymnasium(gymnasium.registry[served_by], env_id)


def _is_stock(new: Any) -> bool:
    families = ("classic_control", "toy_text", "box2d")
    return str(new.entry_point).startswith(tuple(f"gymnasium.envs.{name}" for name in families))


registry = Registry()
register, spec, make = registry.register, registry.spec, registry.make
