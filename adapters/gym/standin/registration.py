"""gym's registry, in the shape of every release, holding Gymnasium's envs and the user's."""

import contextlib
import copy
import functools
import importlib
import importlib.metadata
import warnings
from collections.abc import Iterator
from typing import Any

import gymnasium
from gymnasium.envs.registration import get_env_id, parse_env_id

from ...moved import moved_names
from .. import ids
from ..errors import DeprecatedEnv, Error, NameNotFound, VersionNotFound
from ..incoming import gymnasium_spec
from ..old_ids import OLD_IDS
from .make_wrappers import SERVED_BY_GYMNASIUM, build
from .stock import CLASS_HOMES

__all__ = [
    "EnvRegistry",
    "EnvSpec",
    "get_env_id",
    "load",
    "make",
    "namespace",
    "parse_env_id",
    "register",
    "registry",
    "spec",
]

_LIMIT_TAG = "wrapper_config.TimeLimit.max_episode_steps"
# Accepted for old code's sake. None has a bearing on an episode.
_WITHOUT_EFFECT = {"trials", "local_only"}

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
        autoreset: bool = False,
        disable_env_checker: bool = False,
        apply_api_compatibility: bool = False,
        new_step_api: bool = False,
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
        self.order_enforce, self.autoreset = order_enforce, autoreset
        self.disable_env_checker = disable_env_checker
        self.apply_api_compatibility, self.new_step_api = apply_api_compatibility, new_step_api
        self.kwargs = self._kwargs = dict(kwargs or {})
        self.trials = others.get("trials", 100)
        self.tags = dict(tags or {})
        self.max_episode_steps = max_episode_steps or timestep_limit or self.tags.get(_LIMIT_TAG)

    @classmethod
    def from_gymnasium(cls, new: Any, env_id: str | None = None) -> "EnvSpec":
        env_id = env_id or new.id
        made = cls(
            env_id,
            SERVED_BY_GYMNASIUM,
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

    def make(self, **kwargs: Any) -> Any:
        if self.entry_point is None:
            raise Error(f"{self.id} was registered without an entry point.")
        made = copy.copy(self)
        made.tags = dict(self.tags)
        made.kwargs = made._kwargs = {**self.kwargs, **kwargs}
        if self.served_by:
            ids.refuse_other_rules(self.id, self.served_by)
        return build(made, load(self.entry_point), given=kwargs.keys())

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A real gym's pickle has other attributes in each release."""
        env_id = state.get("id") or get_env_id(state["namespace"], state["name"], state["version"])
        self.__init__(  # type: ignore[misc]
            env_id,
            state.get("entry_point", state.get("_entry_point")),
            max_episode_steps=state.get("max_episode_steps"),
            kwargs=state.get("kwargs", state.get("_kwargs")),
            tags=state.get("tags"),
        )
        restored = ("kwargs", "_kwargs", "tags", "max_episode_steps", "timestep_limit")
        vars(self).update({name: x for name, x in state.items() if name not in restored})

    def __repr__(self) -> str:
        return f"EnvSpec({self.id})"


class EnvRegistry(dict[str, EnvSpec]):
    """The dict of gym 0.26, with the methods of the object that came before it."""

    _namespace: str | None = None

    @property
    def env_specs(self) -> "EnvRegistry":
        return self

    def all(self) -> Any:
        return self.values()

    @contextlib.contextmanager
    def namespace(self, ns: str) -> Iterator[None]:
        """Within this, ids are registered as `ns/id`."""
        outer, self._namespace = self._namespace, ns
        try:
            yield
        finally:
            self._namespace = outer

    def register(self, id: str, *args: Any, **kwargs: Any) -> None:
        if self._namespace is not None:
            id = get_env_id(self._namespace, *parse_env_id(id)[1:])
        added = EnvSpec(id, *args, **kwargs)
        if id in self:
            warnings.warn(f"{id} was registered already, and is replaced.", stacklevel=2)
        self._add(added)

    def _add(self, added: EnvSpec) -> None:
        self[added.id] = added

    def spec(self, id: str) -> EnvSpec:
        """An id without a version stands for the latest."""
        id = ids.import_prefix(id)
        found = self._find(id)
        if found is not None:
            return found
        others = [other.id for other in self._versions(id)]
        if others:
            raise _OtherVersion(f"There is no {id}. Its versions are: {', '.join(others)}.")
        raise NameNotFound(str(ids.unknown_id(id, self)))

    def make(self, id: str | EnvSpec, max_episode_steps: int | None = None, **kwargs: Any) -> Any:
        if max_episode_steps is not None:
            kwargs["max_episode_steps"] = max_episode_steps
        return (id if isinstance(id, EnvSpec) else self.spec(id)).make(**kwargs)

    def _find(self, env_id: str) -> EnvSpec | None:
        if env_id in self or parse_env_id(env_id)[2] is not None:
            return self.get(env_id)
        return max(self._versions(env_id), key=lambda one: one.version or 0, default=None)

    def _versions(self, env_id: str) -> list[EnvSpec]:
        wanted = parse_env_id(env_id)[:2]
        return [one for one in self.values() if (one.namespace, one.name) == wanted]


class _OtherVersion(DeprecatedEnv, VersionNotFound):
    """The releases differ in which of the two they raise."""


class Registry(EnvRegistry):
    """The one that `gym.make` uses. It shares its ids with Gymnasium, in both directions."""

    def __init__(self) -> None:
        super().__init__()
        self._shared: set[str] = set()
        importlib.import_module("gymport.envs")
        builtin = [s.id for s in gymnasium.registry.values() if _is_stock(s)]
        for env_id in (*builtin, *ids.UNCHANGED):
            self._adopt(env_id)
        for old in OLD_IDS.values():
            traits = old.reward_threshold, old.nondeterministic, old.max_episode_steps
            self[old.id] = EnvSpec(old.id, old.gym_entry_point, *traits, kwargs=old.kwargs)

    def _add(self, added: EnvSpec) -> None:
        super()._add(added)
        # Gymnasium's own ids keep their meaning there.
        if added.id in self._shared or added.id not in gymnasium.registry:
            self._shared.add(added.id)
            gymnasium.registry[added.id] = gymnasium_spec(added, added.max_episode_steps)

    def _find(self, env_id: str) -> EnvSpec | None:
        if super()._find(env_id) is None:
            is_versioned = parse_env_id(env_id)[2] is not None
            self._adopt(env_id if is_versioned else ids.find_id(env_id) or env_id)
        if super()._find(env_id) is None:
            self._load_plug_ins()
        return super()._find(env_id)

    def _load_plug_ins(self) -> None:
        """From gym 0.21 a package could register its envs without being imported."""
        for plug_in in _take_plug_ins():
            is_at_root = plug_in.name in ("__root__", "__internal__")
            with contextlib.nullcontext() if is_at_root else self.namespace(plug_in.name):
                try:
                    plug_in.load()()
                except Exception as error:  # As in gym, one broken package stops no other.
                    warnings.warn(f"{plug_in.value} registered no envs: {error!r}", stacklevel=1)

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


@functools.cache
def _take_plug_ins() -> Iterator[Any]:
    """An iterator, so that each is loaded once."""
    return iter(importlib.metadata.entry_points(group="gym.envs"))


def _is_stock(new: Any) -> bool:
    families = ("classic_control", "toy_text", "box2d")
    return str(new.entry_point).startswith(tuple(f"gymnasium.envs.{name}" for name in families))


registry = Registry()
register, spec, make = registry.register, registry.spec, registry.make
namespace = registry.namespace
