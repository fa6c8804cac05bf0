"""The classes of the old `platoonenv` module, which `legacy_imports()` serves under that name."""

import contextlib
import dataclasses
import functools
import importlib.util
from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np

from . import timeline
from .env import Info, PlatoonEnv
from .layout import ATTACK, MONITORING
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

    _always_records = True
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
        super().__init__(TASKS[self.level].id, given, render_mode, **settings)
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

    def render(self) -> Any:
        if self.render_mode is None:
            return timeline.as_canvas(self.settings, self._recorded("render"))
        return super().render()

    def get_observation(self) -> np.ndarray:
        """The observation as it would be now, with the mode that applies next."""
        observation, start = self.arrays.known[0].copy(), self._rules.modes_at
        if start >= 0:
            observation[start : start + self.num_vehicles] = self.modes
        return observation

    @property
    def render_infos(self) -> list[Info]:
        """One dict for each step so far. From v5 on the reset comes first."""
        if self.level >= MONITORING:
            return [moment.info() for moment in self._history]
        return [
            {
                "action": moment.action,
                "attacker_action": moment.target,
                "reward": moment.reward,
                "state": moment.known.members,
                "values": moment.known.values[:, 0],
                "probs": moment.probs[:, 0],
                "cycled": moment.cycled,
            }
            for moment in self._history
            if moment.action >= 0
        ]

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


def _make_for_ray(kind: type[_LegacyEnv], config: Mapping[str, Any]) -> _LegacyEnv:
    """Old scripts give every id one config, of which the first three ids took no notice."""
    return kind(env_config=config if kind.level >= ATTACK else None)


def _register_with_ray() -> None:
    """RLlib's workers find an env by name only in Ray's own registry."""
    from ray.tune.registry import register_env

    for kind in _LegacyEnv.__subclasses__():
        register_env(TASKS[kind.level].id, functools.partial(_make_for_ray, kind))


if importlib.util.find_spec("ray") is not None:
    with contextlib.suppress(ImportError):  # Ray may be installed without Tune's dependencies.
        _register_with_ray()
