"""gym's own envs: Gymnasium's classes with the old calls and gym 0.21's random stream.

They are subclasses, so that old code which derives from them or sets their state keeps working.
"""

import functools
import itertools
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.classic_control import pendulum
from gymnasium.envs.toy_text import blackjack

from .. import seeding
from ..drawing import ModeSwitch, old_metadata
from ..ids import load_entry_point
from ..limits import TRUNCATED
from ..release import since
from ..spaces import rebuilt_for_gym
from . import spaces
from .core import Env
from .discrete import DiscreteEnv, categorical_sample, generate_random_map
from .pickles import restore_builtin
from .stock import CLASS_HOMES


def _renamed(name: str) -> Any:
    return property(lambda env: getattr(env, name), lambda env, value: setattr(env, name, value))


class Stock(Env):
    """What all of gym's own envs share: the calls of whichever release the stand-in speaks."""

    @property
    def _gym_api(self) -> str:
        return "0.26" if since("0.26") else "0.25" if since("0.22") else "0.21"

    def seed(self, seed: Any = None) -> list[int]:
        return self._reseed(seed)

    def _reseed(self, seed: Any) -> list[int]:
        self._np_random, used = seeding.np_random(seed)
        return [used]

    def reset(self, *, seed: Any = None, return_info: bool = False, options: Any = None) -> Any:
        if seed is not None:
            self._reseed(seed)
        observation, info = self._begin(options)
        return (observation, info) if return_info or since("0.26") else observation

    def _begin(self, options: Any) -> Any:
        """Start an episode, and return the observation and the info."""
        raise NotImplementedError

    def _results(
        self, observation: Any, reward: Any, ended: Any, info: Any, cut: Any = False
    ) -> Any:
        if since("0.25"):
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
    viewer = window_surface = None  # For subclasses that never call __init__.
    isd = _renamed("initial_state_distrib")
    steps_beyond_done = _renamed("steps_beyond_terminated")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # gym 0.25 put render_mode first. Unpickling an EzPickle passes arguments in that order.
        if args and not since("0.25") and not isinstance(self, gymnasium.utils.EzPickle):
            args = (kwargs.pop("render_mode", None), *args)
        self._new.__init__(self, *args, **kwargs)
        self.observation_space = rebuilt_for_gym(self.observation_space, spaces, spaces.Space)
        self.action_space = rebuilt_for_gym(self.action_space, spaces, spaces.Space)
        if not since("0.22"):
            self.seed()
        if isinstance(self, DiscreteEnv):
            self.nS, self.nA = self.observation_space.n, self.action_space.n
            self.s, self.lastaction = int(categorical_sample(self.isd, self.np_random)), None

    def __setstate__(self, state: dict[str, Any]) -> None:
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
    def _begin(self, options: Any) -> Any:
        if since("0.25"):
            return super()._begin(options)
        # Gymnasium also draws a suit and a face for the picture; gym 0.21 drew only the hands.
        before = self.np_random.get_state()
        result = super()._begin(options)
        self.np_random.set_state(before)
        for _ in range(2):
            blackjack.draw_hand(self.np_random)
        return result

    def _get_obs(self) -> tuple[int, int, bool]:
        total, showing, usable_ace = self._new._get_obs(self)
        return total, showing, bool(usable_ace)


class PendulumV0(Builtin):
    """v1 clips the speed before the angle moves, and rounds its observations to float32."""

    def step(self: Any, u: Any) -> Any:
        angle, speed = self.state
        self.last_u = torque = float(np.clip(u, -self.max_torque, self.max_torque)[0].item())
        cost = pendulum.angle_normalize(angle) ** 2 + 0.1 * speed**2 + 0.001 * torque**2
        pull = -3 * self.g / (2 * self.l) * np.sin(angle + np.pi)
        speed = speed + (pull + 3.0 / (self.m * self.l**2) * torque) * self.dt
        clipped = np.clip(speed, -self.max_speed, self.max_speed)
        self.state = np.array([angle + speed * self.dt, clipped])
        self._show_if_human()
        return self._results(self._get_obs(), -cost, False, {})

    def _get_obs(self: Any) -> Any:
        angle, speed = self.state
        return np.array([np.cos(angle), np.sin(angle), speed])


class TaxiV2(Builtin):
    """v3 has one more wall, between the second and third cell of the second row."""

    def __init__(self: Any, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.desc[2, 4] = b":"
        east, west = 2, 3
        for passenger, destination in itertools.product(range(5), range(4)):
            left, right = (self.encode(1, column, passenger, destination) for column in (1, 2))
            self.P[left][east], self.P[right][west] = (
                [(1.0, to, -1, False)] for to in (right, left)
            )


class Continuous(Builtin):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **(kwargs if args else {"continuous": True, **kwargs}))


class Hardcore(Builtin):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **(kwargs if args else {"hardcore": True, **kwargs}))


_AMENDED = {"BlackjackEnv": Blackjack, "CartPoleEnv": CartPole, "FrozenLakeEnv": FrozenLake}
# The classes that Gymnasium has dropped: what makes each from a successor, and that successor.
_EARLIER = {
    "BipedalWalkerHardcore": (Hardcore, "BipedalWalker"),
    "LunarLanderContinuous": (Continuous, "LunarLander"),
    "PendulumV0Env": (PendulumV0, "PendulumEnv"),
    "TaxiV2Env": (TaxiV2, "TaxiEnv"),
}


@functools.cache
def _old_class(name: str) -> type:
    if name in _EARLIER:
        changes, successor = _EARLIER[name]
        return type(name, (changes, _old_class(successor)), {"__module__": __name__})
    new = load_entry_point(f"gymnasium.envs.{CLASS_HOMES[name]}:{name}")
    tabular = (DiscreteEnv,) if name in ("CliffWalkingEnv", "FrozenLakeEnv", "TaxiEnv") else ()
    body = {"__module__": __name__, "_new": new, "metadata": old_metadata(new.metadata)}
    if name != "BlackjackEnv":  # It opens a screen only while it lacks the attribute.
        body["screen"] = None
    if hasattr(new, "_render"):  # CarRacing's is a helper, not the old name of render().
        body["_render"] = new._render
    return type(name, (_AMENDED.get(name, Builtin), *tabular, new), body)


def __getattr__(name: str) -> type:
    # Built on demand, since importing Box2D's envs fails without Box2D.
    if name not in CLASS_HOMES and name not in _EARLIER:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _old_class(name)
