"""rllab's env interface."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from .serializable import Serializable


class StepResult(NamedTuple):
    observation: Any
    reward: Any
    done: Any
    info: dict[Any, Any]


def Step(*values: Any, **info: Any) -> StepResult:
    """`Step(observation, reward, done, **info)`: what an env's `step` returns.

    When the three are given by position, `info` may have keys of the same names.
    """
    if len(values) != 3:
        unnamed = StepResult._fields[len(values) : 3]
        if len(values) > 3 or not info.keys() >= set(unnamed):
            raise TypeError("Step takes observation, reward and done, then info as keywords.")
        values += tuple(info.pop(name) for name in unnamed)
    return StepResult(values[0], values[1], values[2], info)


class EnvSpec(Serializable):
    """The two spaces of an env, which is all that a policy needs to know of it."""

    def __init__(self, observation_space: Any, action_space: Any) -> None:
        super().__init__(observation_space, action_space)
        self._observation_space = observation_space
        self._action_space = action_space

    @property
    def observation_space(self) -> Any:
        return self._observation_space

    @property
    def action_space(self) -> Any:
        return self._action_space


class Env:
    """Define `reset`, `step` and the properties `observation_space` and `action_space`."""

    _speaks_rllab = True

    def _lacks(self, name: str) -> NotImplementedError:
        return NotImplementedError(f"{type(self).__name__} does not define {name}.")

    def reset(self) -> Any:
        """Start an episode and return its first observation."""
        raise self._lacks("reset")

    def step(self, action: Any) -> Any:
        """Act, and return a `Step`."""
        raise self._lacks("step")

    @property
    def observation_space(self) -> Any:
        raise self._lacks("observation_space")

    @property
    def action_space(self) -> Any:
        raise self._lacks("action_space")

    @property
    def horizon(self) -> Any:
        """The length at which whoever runs the env should cut an episode."""
        raise self._lacks("horizon")

    @property
    def action_dim(self) -> int:
        return self.action_space.flat_dim

    @cached_property
    def spec(self) -> EnvSpec:
        return EnvSpec(self.observation_space, self.action_space)

    def render(self) -> Any:
        """Show the env."""

    def log_diagnostics(self, paths: Sequence[dict[str, Any]]) -> None:
        """Record figures of the env's own for one iteration."""

    def terminate(self) -> None:
        """Release what the env holds."""

    def get_param_values(self) -> Any:
        """What the copies in worker processes need, to keep up with this env."""

    def set_param_values(self, params: Any) -> None:
        """Take over the result of another copy's `get_param_values`."""


class ProxyEnv(Env, Serializable):
    """The base of wrappers. It forwards the env interface and no other attribute."""

    def __init__(self, wrapped_env: Any) -> None:
        Serializable.quick_init(self, locals())
        self._wrapped_env = wrapped_env

    @property
    def wrapped_env(self) -> Any:
        return self._wrapped_env

    @property
    def observation_space(self) -> Any:
        return self._wrapped_env.observation_space

    @property
    def action_space(self) -> Any:
        return self._wrapped_env.action_space

    @property
    def horizon(self) -> Any:
        return self._wrapped_env.horizon

    def reset(self, **kwargs: Any) -> Any:
        return self._wrapped_env.reset(**kwargs)

    def step(self, action: Any) -> Any:
        return self._wrapped_env.step(action)

    def render(self, *args: Any, **kwargs: Any) -> Any:
        return self._wrapped_env.render(*args, **kwargs)

    def log_diagnostics(self, paths: Any, *args: Any, **kwargs: Any) -> None:
        self._wrapped_env.log_diagnostics(paths, *args, **kwargs)

    def terminate(self) -> None:
        self._wrapped_env.terminate()

    def get_param_values(self) -> Any:
        return self._wrapped_env.get_param_values()

    def set_param_values(self, params: Any) -> None:
        self._wrapped_env.set_param_values(params)
