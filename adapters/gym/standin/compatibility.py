"""The wrappers with which gym 0.25 and 0.26 took envs of the other API."""

from typing import Any, Protocol, runtime_checkable

from .core import Env, Wrapper
from .step_api import step_api_compatibility, with_five_results


class StepAPICompatibility(Wrapper):
    def __init__(
        self, env: Any, output_truncation_bool: bool | None = None, new_step_api: bool | None = None
    ) -> None:
        super().__init__(env)
        self.output_truncation_bool = (
            new_step_api if output_truncation_bool is None else output_truncation_bool
        )

    def step(self, action: Any) -> Any:
        five = vars(self).get("output_truncation_bool", vars(self).get("new_step_api"))
        return step_api_compatibility(self.env.step(action), five)


@runtime_checkable
class LegacyEnv(Protocol):
    observation_space: Any
    action_space: Any

    def reset(self) -> Any: ...
    def step(self, action: Any) -> Any: ...
    def render(self, mode: str | None = "human") -> Any: ...
    def close(self) -> Any: ...
    def seed(self, seed: int | None = None) -> Any: ...


class EnvCompatibility(Env):
    """An env of gym 0.21 with the calls of 0.26. It is no wrapper, so `unwrapped` ends here."""

    def __init__(self, old_env: Any, render_mode: str | None = None) -> None:
        self.env, self.render_mode = old_env, render_mode
        self.observation_space, self.action_space = old_env.observation_space, old_env.action_space
        for name in "metadata", "reward_range", "spec":
            setattr(self, name, getattr(old_env, name, getattr(Env, name)))

    def reset(self, seed: Any = None, options: Any = None) -> Any:  # type: ignore[override]
        if seed is not None:
            self.env.seed(seed)
        observation = self.env.reset()
        self._draw_if_watched()
        return observation, {}

    def step(self, action: Any) -> Any:
        result = self.env.step(action)
        self._draw_if_watched()
        return with_five_results(result)

    def _draw_if_watched(self) -> None:
        if self.render_mode == "human":
            self.render()

    def render(self) -> Any:  # type: ignore[override]
        return self.env.render(mode=self.render_mode)

    def close(self) -> None:
        self.env.close()

    def __repr__(self) -> str:
        return f"<{type(self).__name__}{self.env}>"

    __str__ = __repr__
