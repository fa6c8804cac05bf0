"""The classes of the old `platoonenv` module, which `legacy_imports()` serves under that name."""

import contextlib
import dataclasses
import importlib.util
from collections.abc import Mapping
from typing import Any

import gymnasium

from .env import Info, PlatoonEnv
from .layout import ATTACK
from .settings import TASKS

__all__ = [
    "InOutDangerEnv",
    "InOutEnv",
    "InOutMultiValueProbCyclingMonitoringEnv",
    "InOutValueEnv",
    "InOutValueProbCyclingEnv",
    "InOutValueProbCyclingMonitoringEnv",
    "InOutValueProbEnv",
]


def _state_attribute(name: str) -> property:
    """An attribute that old scripts read, write into and assign to."""
    return property(
        getattr(PlatoonEnv, name).fget, lambda self, value: self.set_state(**{name: value})
    )


class _LegacyEnv(PlatoonEnv):
    """Ready to step once built, has a spec, and draws on a canvas unless told otherwise."""

    level: int
    default_env_config: dict[str, Any]

    def __init_subclass__(cls) -> None:
        if "level" in vars(cls):
            cls.default_env_config = dict(TASKS[cls.level].defaults)

    def __init__(
        self,
        render_mode: str | None = "canvas",
        env_config: Mapping[str, Any] | None = None,
        **settings: Any,
    ) -> None:
        given = {**self.default_env_config, **(env_config or {})}
        # Scripts pass None for "the default", and still call render().
        super().__init__(TASKS[self.level].id, given, render_mode or "canvas", **settings)
        config = self.settings.config
        spec = gymnasium.spec(self.settings.id)
        self.spec = dataclasses.replace(
            spec,
            kwargs=spec.kwargs | {"env_config": config},
            max_episode_steps=config.get("steps_before_truncation", spec.max_episode_steps),
        )
        self.reset()

    def reset(self, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        return super().reset(seed=seed, options=options)

    def __getattr__(self, name: str) -> Any:
        """Each setting reads as an attribute."""
        if "settings" in vars(self) and name in self.settings.config:
            return self.settings.config[name]
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")

    def __setattr__(self, name: str, value: Any) -> None:
        if "settings" in vars(self) and name in self.settings.config.keys() - {"values", "probs"}:
            raise AttributeError(f"{name} is fixed once the env is built. Give it in env_config.")
        super().__setattr__(name, value)

    members = state = _state_attribute("members")
    values = severities = _state_attribute("values")
    probs = _state_attribute("probs")
    steps_done = _state_attribute("steps_done")


class InOutEnv(_LegacyEnv):
    level = 0


class InOutDangerEnv(_LegacyEnv):
    level = 1


class InOutValueEnv(_LegacyEnv):
    level = 2


class InOutValueProbEnv(_LegacyEnv):
    level = 3


class InOutValueProbCyclingEnv(_LegacyEnv):
    level = 4


class InOutValueProbCyclingMonitoringEnv(_LegacyEnv):
    level = 5


class InOutMultiValueProbCyclingMonitoringEnv(_LegacyEnv):
    level = 6


def _register_with_ray() -> None:
    """RLlib's workers find an env by name only in Ray's own registry."""
    from ray.tune.registry import register_env

    for level, task in enumerate(TASKS[: len(__all__)]):

        def make(
            config: Any, id: str = task.id, has_settings: bool = level >= ATTACK
        ) -> PlatoonEnv:
            return PlatoonEnv(id, config if has_settings else None)

        register_env(task.id, make)


if importlib.util.find_spec("ray") is not None:
    with contextlib.suppress(ImportError):  # Ray may be installed without Tune's dependencies.
        _register_with_ray()
