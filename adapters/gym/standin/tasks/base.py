"""What gym's own envs share: the old calls, the old random stream and a release's rules."""

import functools
from typing import Any

import gymnasium
import numpy as np

from ....hook.changes import Change
from ... import changes, seeding
from ...drawing import ModeSwitch
from ...limits import TRUNCATED
from ...release import building_as, had, release_of_id, release_of_new_env, since
from ...spaces import rebuilt_for_gym
from .. import spaces
from ..core import Env
from ..discrete import DiscreteEnv, categorical_sample
from ..pickles import restore_builtin


def _renamed(name: str) -> Any:
    return property(lambda env: getattr(env, name), lambda env, value: setattr(env, name, value))


class Stock(Env):
    """What all of gym's own envs share: the calls of whichever release the stand-in speaks."""

    _since = staticmethod(since)

    @property
    def _gym_api(self) -> str:
        return "0.26" if self._since("0.26") else "0.25" if self._since("0.22") else "0.21"

    def seed(self, seed: Any = None) -> list[int]:
        return self._reseed(seed)

    def _reseed(self, seed: Any) -> list[int]:
        self._np_random, used = seeding.np_random(seed)
        return [used]

    def reset(self, *, seed: Any = None, return_info: bool = False, options: Any = None) -> Any:
        if seed is not None:
            self._reseed(seed)
        observation, info = self._begin(options)
        return (observation, info) if return_info or self._since("0.26") else observation

    def _begin(self, options: Any) -> Any:
        """Start an episode, and return the observation and the info."""
        raise NotImplementedError

    def _results(
        self, observation: Any, reward: Any, ended: Any, info: Any, cut: Any = False
    ) -> Any:
        if self._since("0.25"):
            return observation, reward, ended, cut, info
        if cut:
            info = {**info, TRUNCATED: not ended}
        return observation, reward, bool(ended or cut), info

    def _show_if_human(self) -> None:
        if self.render_mode == "human":
            self.render()


class Builtin(Stock):
    """Comes before Gymnasium's class, `_new`, among the bases."""

    _new: Any
    _of_id: str | None = None  # The id whose rules it has under any release.
    _resets_when_built = False
    viewer = window_surface = None  # For subclasses that never call __init__.
    isd = _renamed("initial_state_distrib")
    steps_beyond_done = _renamed("steps_beyond_terminated")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self._release = self._release_of_new_env()
        # gym 0.25 put render_mode first. Unpickling an EzPickle passes arguments in that order.
        if args and not self._since("0.25") and not isinstance(self, gymnasium.utils.EzPickle):
            args = (kwargs.pop("render_mode", None), *args)
        self._new.__init__(self, *args, **kwargs)
        self._amend()
        self.observation_space = self._old_space(self.observation_space)
        self.action_space = self._old_space(self.action_space)
        if not self._since("0.22"):
            self.seed()
        if isinstance(self, DiscreteEnv):
            self.nS, self.nA = self.observation_space.n, self.action_space.n
            self.s, self.lastaction = int(categorical_sample(self.isd, self.np_random)), None
        if self._resets_when_built and self._had(changes.RESET_WHEN_BUILT):
            self._begin(None)

    def _amend(self) -> None:
        """Change what Gymnasium's constructor has set up."""

    def _release_of_new_env(self) -> str:
        return release_of_id(self._of_id) if self._of_id else release_of_new_env()

    # A real gym's pickle names no release, and a subclass may never call __init__.
    _release = functools.cached_property(_release_of_new_env)

    def _had(self, change: Change) -> bool:
        return had(change, self._release)

    def _old_space(self, space: Any) -> Any:
        if isinstance(space, gymnasium.spaces.Box) and space.dtype.kind == "f":
            dtype = np.float64 if self._had(changes.BOX_FLOAT64) else np.float32
            return spaces.Box(_unrounded(space.low), _unrounded(space.high), dtype=dtype)
        return rebuilt_for_gym(space, spaces, spaces.Space)

    def _observed(self, values: Any) -> np.ndarray:
        return np.array(values, np.float64 if self._had(changes.FLOAT64_OBSERVATIONS) else "f4")

    def __setstate__(self, state: dict[str, Any]) -> None:
        with building_as(state.get("_release") or release_of_new_env()):
            restore_builtin(self, self._new, state)

    @functools.cached_property
    def _modes(self) -> ModeSwitch:
        return ModeSwitch(self, prefer_text=True)

    def _begin(self, options: Any) -> Any:
        return self._new.reset(self, options=options)

    def step(self, action: Any) -> Any:
        observation, reward, terminated, truncated, info = self._new.step(self, action)
        return self._results(observation, reward, terminated, info, truncated)

    def render(self, mode: Any = None, close: bool = False) -> Any:
        if close:
            return self._modes.window.close()
        draw = functools.partial(self._new.render, self)
        return self._modes.render(mode or self.render_mode or "human", draw)

    def close(self) -> None:
        self._modes.window.close()
        self._new.close(self)


def _unrounded(bounds: np.ndarray) -> np.ndarray:
    """float32 bounds as the short decimals that they stand for, such as 0.07."""
    return bounds.astype(str).astype(np.float64)
