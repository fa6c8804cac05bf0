"""gym's own envs: Gymnasium's classes with the old calls and gym 0.21's random stream.

They are subclasses, so that old code which derives from them or sets their state keeps working.
"""

import functools
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.toy_text import blackjack

from ...legacy.settings import gym_api
from .. import seeding
from ..drawing import ModeSwitch, old_metadata
from ..ids import load_entry_point
from ..limits import TRUNCATED
from ..spaces import rebuilt_for_gym
from . import spaces
from .core import Env
from .discrete import DiscreteEnv, categorical_sample, generate_random_map
from .stock import CLASS_HOMES


def _renamed(name: str) -> Any:
    return property(lambda env: getattr(env, name), lambda env, value: setattr(env, name, value))


class Builtin(Env):
    """Comes before Gymnasium's class, `_new`, among the bases."""

    _new: Any
    viewer = screen = window_surface = None  # For subclasses that never call __init__.
    isd = _renamed("initial_state_distrib")
    steps_beyond_done = _renamed("steps_beyond_terminated")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # gym 0.26 put render_mode first. Unpickling an EzPickle passes arguments in that order.
        if args and gym_api() == "0.21" and not isinstance(self, gymnasium.utils.EzPickle):
            args = (kwargs.pop("render_mode", None), *args)
        self._new.__init__(self, *args, **kwargs)
        self.observation_space = rebuilt_for_gym(self.observation_space, spaces, spaces.Space)
        self.action_space = rebuilt_for_gym(self.action_space, spaces, spaces.Space)
        if gym_api() == "0.21":
            self.seed()
        if isinstance(self, DiscreteEnv):
            self.nS, self.nA = self.observation_space.n, self.action_space.n
            self.s, self.lastaction = int(categorical_sample(self.isd, self.np_random)), None

    @property
    def _gym_api(self) -> str:
        return gym_api()

    @functools.cached_property
    def _modes(self) -> ModeSwitch:
        return ModeSwitch(self, prefer_text=True)

    def seed(self, seed: Any = None) -> list[int]:
        self._np_random, used = seeding.np_random(seed)
        return [used]

    def reset(self, *, seed: Any = None, return_info: bool = False, options: Any = None) -> Any:
        if seed is not None:
            Builtin.seed(self, seed)
        observation, info = self._new_reset(options)
        return (observation, info) if return_info or gym_api() == "0.26" else observation

    def _new_reset(self, options: Any) -> Any:
        return self._new.reset(self, options=options)

    def step(self, action: Any) -> Any:
        result = self._new.step(self, action)
        if gym_api() == "0.26":
            return result
        observation, reward, terminated, truncated, info = result
        if truncated:
            info = {**info, TRUNCATED: not terminated}
        return observation, reward, bool(terminated or truncated), info

    def render(self, mode: Any = None, close: bool = False) -> Any:
        if close:
            return self._modes.window.close()
        draw = functools.partial(self._new.render, self)
        return self._modes.render(mode or self.render_mode or "human", draw)

    def close(self) -> None:
        self._modes.window.close()
        self._new.close(self)


class CartPole(Builtin):
    _sutton_barto_reward, kinematics_integrator = False, "euler"

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Scripts cut these bounds into bins, which Gymnasium's infinite ones would make NaN.
        high = np.nan_to_num(self.observation_space.high)
        self.observation_space = spaces.Box(-high, high)


class FrozenLake(Builtin):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        if not args and kwargs.get("desc") is None and kwargs.get("map_name", "") is None:
            kwargs["desc"] = generate_random_map()  # Gymnasium's would not follow np.random.seed.
        super().__init__(*args, **kwargs)
        if not kwargs.keys() & {"success_rate", "reward_schedule"}:
            self._restore_table()

    def _restore_table(self: Any) -> None:
        """Gymnasium now has int rewards, and unequal thirds that break a planner's ties."""
        for state, moves in self.P.items():
            if self.desc.flat[state] not in b"GH":
                for rows in moves.values():
                    rows[:] = [(1 / len(rows), to, float(gain), end) for _, to, gain, end in rows]


class Blackjack(Builtin):
    def _new_reset(self, options: Any) -> Any:
        if gym_api() == "0.26":
            return super()._new_reset(options)
        # Gymnasium also draws a suit and a face for the picture; gym 0.21 drew only the hands.
        before = self.np_random.get_state()
        result = super()._new_reset(options)
        self.np_random.set_state(before)
        for _ in range(2):
            blackjack.draw_hand(self.np_random)
        return result

    def _get_obs(self) -> tuple[int, int, bool]:
        total, showing, usable_ace = self._new._get_obs(self)
        return total, showing, bool(usable_ace)


@functools.cache
def _old_class(name: str) -> type:
    new = load_entry_point(f"gymnasium.envs.{CLASS_HOMES[name]}:{name}")
    amended = {"BlackjackEnv": Blackjack, "CartPoleEnv": CartPole, "FrozenLakeEnv": FrozenLake}
    tabular = (DiscreteEnv,) if name in ("CliffWalkingEnv", "FrozenLakeEnv", "TaxiEnv") else ()
    body = {"__module__": __name__, "_new": new, "metadata": old_metadata(new.metadata)}
    if hasattr(new, "_render"):  # CarRacing's is a helper, not the old name of render().
        body["_render"] = new._render
    return type(name, (amended.get(name, Builtin), *tabular, new), body)


def __getattr__(name: str) -> type:
    # Built on demand, since importing Box2D's envs fails without Box2D.
    if name not in CLASS_HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _old_class(name)
