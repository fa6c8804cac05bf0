"""gym's own envs: Gymnasium's classes with the old calls and gym 0.21's random stream.

They are subclasses, so that old code which derives from them or sets their state keeps working.
"""

import functools
from typing import Any

import gymnasium
from gymnasium.envs.toy_text import blackjack

from ...imports import gym_api
from ...spaces import to_gym_space
from ..drawing import ModeSwitch, old_metadata
from ..ids import load_entry_point
from ..limits import TRUNCATED
from ..making import make_for_gym
from . import seeding, spaces
from .core import Env
from .discrete import generate_random_map

_HOMES = {
    "AcrobotEnv": "classic_control.acrobot",
    "CartPoleEnv": "classic_control.cartpole",
    "Continuous_MountainCarEnv": "classic_control.continuous_mountain_car",
    "MountainCarEnv": "classic_control.mountain_car",
    "PendulumEnv": "classic_control.pendulum",
    "BlackjackEnv": "toy_text.blackjack",
    "CliffWalkingEnv": "toy_text.cliffwalking",
    "FrozenLakeEnv": "toy_text.frozen_lake",
    "TaxiEnv": "toy_text.taxi",
    "BipedalWalker": "box2d.bipedal_walker",
    "CarRacing": "box2d.car_racing",
    "LunarLander": "box2d.lunar_lander",
}


def make_builtin(gymnasium_id: str, **kwargs: Any) -> Any:
    """The entry point of every id that the stand-in takes from Gymnasium's registry."""
    module, _, name = str(gymnasium.spec(gymnasium_id).entry_point).partition(":")
    if name in _HOMES and module == f"gymnasium.envs.{_HOMES[name]}":
        return _old_class(name)(**kwargs)
    return make_for_gym(gymnasium_id, gym_api(), **kwargs)


def _renamed(name: str) -> Any:
    return property(lambda env: getattr(env, name), lambda env, value: setattr(env, name, value))


class Builtin(Env):
    """Comes before Gymnasium's class, `_new`, among the bases."""

    _new: Any
    viewer = None
    isd = _renamed("initial_state_distrib")
    steps_beyond_done = _renamed("steps_beyond_terminated")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # gym 0.26 put render_mode first. Unpickling an EzPickle passes arguments in that order.
        if args and gym_api() == "0.21" and not isinstance(self, gymnasium.utils.EzPickle):
            args = (kwargs.pop("render_mode", None), *args)
        self._new.__init__(self, *args, **kwargs)
        self.observation_space = to_gym_space(self.observation_space, spaces)
        self.action_space = to_gym_space(self.action_space, spaces)
        self._np_random, _ = seeding.np_random()
        if hasattr(self, "initial_state_distrib"):
            self.nS, self.nA = self.observation_space.n, self.action_space.n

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


class FrozenLake(Builtin):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        if not args and kwargs.get("desc") is None and kwargs.get("map_name", "") is None:
            kwargs["desc"] = generate_random_map()  # Gymnasium's would not follow np.random.seed.
        super().__init__(*args, **kwargs)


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
    new = load_entry_point(f"gymnasium.envs.{_HOMES[name]}:{name}")
    ours = {"BlackjackEnv": Blackjack, "FrozenLakeEnv": FrozenLake}.get(name, Builtin)
    body = {"__module__": __name__, "_new": new, "metadata": old_metadata(new.metadata)}
    if hasattr(new, "_render"):  # CarRacing's is a helper, not the old name of render().
        body["_render"] = new._render
    return type(name, (ours, new), body)


def __getattr__(name: str) -> type:
    # Built on demand, since importing Box2D's envs fails without Box2D.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _old_class(name)
