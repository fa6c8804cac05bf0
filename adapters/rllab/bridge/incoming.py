"""An rllab env, seen as a Gymnasium env."""

import contextlib
import copy
import multiprocessing
import pickle
from typing import Any

import gymnasium
import numpy as np

from gymport.common.errors import UsageError
from gymport.common.streams import PrivateStreams

from ...gym.casting import caster
from ...gym.convention import parameters
from ...gym.limits import TRUNCATED
from ...gym.wrapper_stack import Forwarding
from ..api import seeding
from ..api.base import Env
from ..api.serializable import pickle_live
from .space_conversion import to_gymnasium_space

_FRAMES_PER_SECOND = 20  # The pace of rllab's animated rollouts.
# Those of Env and ProxyEnv, whose render() draws nothing: ours, and a hosted rllab's.
_BASE_MODULES = (Env.__module__, "rllab.envs.base", "rllab.envs.proxy_env")


def proxy_layers(env: Any) -> list[Any]:
    """The env and all that it wraps, from the outside in."""
    inner = getattr(env, "__dict__", {}).get("_wrapped_env")
    return [env] if inner is None else [env, *proxy_layers(inner)]


def _render_modes(env: Any) -> tuple[list[str], bool]:
    """The modes in which the env can draw, and whether its render() is told the mode."""
    for layer in proxy_layers(env):
        render = getattr(type(layer), "render", Env.render)
        if getattr(render, "__module__", "") in _BASE_MODULES:
            continue
        takes_mode = "mode" in parameters(layer.render)[0]
        metadata = getattr(layer, "metadata", None) or {}
        declared = metadata.get("render_modes", metadata.get("render.modes"))
        if not takes_mode:
            return ["human"], False
        return list(["human", "rgb_array"] if declared is None else declared), True
    return [], False


class FromRllab(Forwarding, gymnasium.Env):
    """Made by `to_gymnasium`. The old env is `rllab_env`, and its attributes show through.

    rllab envs draw from the global generators. After `reset(seed=s)` this one gets what
    `np.random.seed(s)` would give it, and neither disturbs nor feels anyone else's draws.
    """

    _inner_name = "rllab_env"
    _is_closed = False

    def __init__(self, env: Any, render_mode: str | None = None, keep_dtype: bool = False) -> None:
        self.observation_space = to_gymnasium_space(env.observation_space, keep_dtype)
        self.action_space = to_gymnasium_space(env.action_space, keep_dtype)
        modes, self._render_takes_mode = _render_modes(env)
        if render_mode not in (None, *modes):
            raise UsageError(
                f"{type(env).__name__} has no render mode {render_mode!r}. "
                f"It offers: {', '.join(modes) or 'none'}."
            )
        self.metadata = {"render_modes": modes, "render_fps": _FRAMES_PER_SECOND}
        self.render_mode = render_mode
        self._streams: PrivateStreams | None = None
        self._started = False
        self._cast = caster(self.observation_space)
        self.rllab_env = env

    def _inner_layers(self) -> list[Any]:
        return proxy_layers(self.rllab_env) if "rllab_env" in vars(self) else []

    def _own_randomness(self) -> contextlib.AbstractContextManager[Any]:
        return self._streams or contextlib.nullcontext()

    def _observed(self, observation: Any) -> Any:
        if self.render_mode == "human":
            self.render()
        # Copied, since rllab envs often hand out their state and then edit it in place.
        cast = self._cast(observation)
        return cast.copy() if isinstance(cast, np.ndarray) else copy.deepcopy(cast)

    def _seed(self, seed: int) -> None:
        self._streams = PrivateStreams(seed)
        methods = (getattr(layer, "seed", None) for layer in self._inner_layers())
        own_seed = next(filter(callable, methods), None)
        if own_seed is not None:
            with self._streams:
                own_seed(seed)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """`options` become the keywords of the env's own reset."""
        seed = int(seed) if isinstance(seed, np.integer) else seed
        super().reset(seed=seed)
        in_worker = multiprocessing.parent_process() is not None
        if seed is not None:
            self._seed(seed)
        elif self._streams is None and in_worker and not seeding.seeded_in_this_process():
            self._streams = PrivateStreams(None)  # Forked workers would all draw the same.
        with self._own_randomness():
            observation = self.rllab_env.reset(**options or {})
        self._started, self._is_closed = True, False
        return self._observed(observation), {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if not self._started:
            raise gymnasium.error.ResetNeeded("Call reset() before step().")
        if isinstance(action, list) and isinstance(self.action_space, gymnasium.spaces.Box):
            action = np.array(action)
        with self._own_randomness():
            observation, reward, done, info = self.rllab_env.step(action)
        info = dict(info or {})
        truncated = bool(done and info.pop(TRUNCATED, False))
        reward = float(reward.item() if isinstance(reward, np.ndarray) else reward)
        return self._observed(observation), reward, bool(done) and not truncated, truncated, info

    def render(self) -> Any:
        if self.render_mode is None:
            gymnasium.logger.warn("Nothing is drawn: give to_gymnasium a render_mode.")
            return None
        options = {"mode": self.render_mode} if self._render_takes_mode else {}
        frame = self.rllab_env.render(**options)
        return None if self.render_mode == "human" else frame

    def close(self) -> None:
        if not self._is_closed and hasattr(self.rllab_env, "terminate"):
            self.rllab_env.terminate()
        self._is_closed = True

    def __getstate__(self) -> dict[str, Any]:
        state = {name: value for name, value in vars(self).items() if name != "_cast"}
        try:
            # A Serializable env would be built anew, and so lose the episode that it is in.
            state["live_env"] = pickle_live(state["rllab_env"])
            del state["rllab_env"]
        except (pickle.PicklingError, TypeError, AttributeError):
            # It holds something like a simulator's handle, and has to be pickled its own way.
            rebuilt = any(hasattr(layer, "quick_init") for layer in self._inner_layers())
            state["_started"] = self._started and not rebuilt
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        own = vars(self)
        own.update(state, _cast=caster(state["observation_space"]))
        if "live_env" in own:
            own["rllab_env"] = pickle.loads(own.pop("live_env"))

    def __str__(self) -> str:
        return f"<FromRllab<{type(self.rllab_env).__name__}>>"
