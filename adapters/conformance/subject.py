"""The env under test: makes new ones, in their own API or as Gymnasium envs."""

import contextlib
import copy
import inspect
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import gymnasium

from gymport.common.arguments import whole_number
from gymport.common.errors import UsageError

from ..convert import detect_api, to_gymnasium
from ..gym import make_gymnasium
from ..gym.incoming import FromGym
from ..makers import build
from ..naming import Target
from ..targets import find_factory
from .blame import raise_if_lacking
from .drivers import Driver, OldGymDriver, RllabDriver, seed_global_generators
from .report import Failure
from .trajectory import CHECK_A_SEAT, Place, reporting

Checked = str | Callable[..., Any]

# These APIs have no spaces or seeds of their own, so Shimmy's view of them is the direct run.
_SHIMMED = ("dm_env", "dm_control", "openspiel")


class Subject:
    """`api` and the spaces are known once `identify` has run."""

    api: str | None = None
    action_space: gymnasium.Space
    observation_space: gymnasium.Space
    why_no_pictures: str | None

    def __init__(
        self, target: Checked, settings: Mapping[str, Any], seed: int, role: str | None = None
    ) -> None:
        if not (isinstance(target, str) or callable(target)):
            raise UsageError(
                "The checks make the env many times. Give its id, its class or a function that "
                f"makes it, not {target!r}."
            )
        self.name = getattr(target, "__name__", str(target))
        self.target, self.settings, self.seed, self.role = target, dict(settings), seed, role
        self._limit: int | None = None

    def identify(self) -> None:
        """Make a first env. What the user has to mend is raised as it is, the rest as a Failure."""
        try:
            with reporting(Place(), "import"):
                self._resolve()
            with self.as_gymnasium() as env, reporting(Place(), "constructor"):
                self.action_space, self.observation_space = env.action_space, env.observation_space
                self.why_no_pictures = _why_no_pictures(env)
        except Failure as failure:
            if failure.fault.fix == CHECK_A_SEAT:
                self.api = self.api or "gym"
            cause = failure.error
            if isinstance(cause, UsageError):
                raise cause from None
            raise_if_lacking(self.name, failure)
            if isinstance(cause, TypeError) and any(
                f"argument {k!r}" in str(cause) for k in self.settings
            ):
                raise UsageError(f"{self.name} does not take that setting: {cause}") from cause
            raise

    def _resolve(self) -> None:
        if isinstance(self.target, str):
            self.target = find_factory(Target.of(self.target)) or str(self.target)
        if callable(self.target) and "max_episode_steps" in self.settings:  # noqa: SIM102
            if "max_episode_steps" not in inspect.signature(self.target).parameters:
                limit = self.settings.pop("max_episode_steps")
                self._limit = whole_number("max_episode_steps", limit, 1, 10**12)

    def _make(self, render_mode: str | None) -> tuple[Any, int | None]:
        """A new env that no adapter has touched, and the time limit that its caller must keep."""
        settings = copy.deepcopy(self.settings)  # An env may count in a list that it was given.
        if isinstance(self.target, str):
            # Gymnasium's checker would stop at a fault before it can be located.
            wanted = {"render_mode": render_mode} if render_mode else {}
            env: Any = make_gymnasium(
                self.target, **{"disable_env_checker": True, **settings, **wanted}
            )
            if isinstance(env.unwrapped, FromGym):
                return env.unwrapped.gym_env, env.spec.max_episode_steps
            return env, None
        factory: Any = self.target
        return build(factory, settings, render_mode), self._limit

    def _native(
        self, render_mode: str | None, global_seed: int | None = None
    ) -> tuple[Any, int | None]:
        seed_global_generators(self.seed if global_seed is None else global_seed)
        env, limit = self._make(render_mode)
        api = "pettingzoo" if hasattr(env, "possible_agents") else detect_api(env)
        self.api = self.api or api
        if api in _SHIMMED:
            env = to_gymnasium(env, render_mode)
        if hasattr(env, "possible_agents"):
            from ..pettingzoo import seat

            agents = {str(agent): agent for agent in env.possible_agents}
            self.role = self.role or next(iter(agents))
            env = seat(env, agents.get(self.role, self.role))
        elif self.role is not None:
            raise UsageError(f"{self.name} has one player and no roles. Leave the role out.")
        return env, limit

    @contextlib.contextmanager
    def direct(self, global_seed: int | None = None) -> Iterator[Driver]:
        """A new env, behind the driver for its own API."""
        with reporting(Place(), "constructor"):
            env, limit = self._native(None, global_seed)
            api = detect_api(env)
            drive = {"gymnasium": Driver, "rllab": RllabDriver}.get(api, OldGymDriver)
            driver = drive(env, limit)
        with closing(driver):
            yield driver

    @contextlib.contextmanager
    def as_gymnasium(self, render_mode: str | None = None) -> Iterator[gymnasium.Env]:
        with reporting(Place(), "constructor"):
            env, limit = self._native(render_mode)
            # A Gymnasium env has taken its render mode by now, if it can.
            mode = None if detect_api(env) == "gymnasium" else render_mode
            env = to_gymnasium(env, mode, limit)
        with closing(env):
            yield env


@contextlib.contextmanager
def closing(env: Any) -> Iterator[None]:
    """An env that has just failed may fail to close, too, and that must not hide the cause."""
    try:
        yield
    finally:
        with contextlib.suppress(Exception):
            env.close()


def _why_no_pictures(env: gymnasium.Env) -> str | None:
    modes = env.metadata.get("render_modes") or []
    if "rgb_array" not in modes:
        return 'The env has no render mode "rgb_array".'
    # Without a graphics context MuJoCo raises nothing: it aborts the process.
    uses_mujoco = "depth_array" in modes or hasattr(env.unwrapped, "mujoco_renderer")
    headless = sys.platform == "linux" and not os.environ.get("DISPLAY")
    if uses_mujoco and headless and os.environ.get("MUJOCO_GL") not in ("egl", "osmesa"):
        return "MuJoCo needs a screen to draw, or MUJOCO_GL set to egl or osmesa."
    return None
