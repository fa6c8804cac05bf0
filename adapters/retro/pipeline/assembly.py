"""The order of the pipeline's stages, and the worker's side of the vector env."""

import copy
import sys
import time
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

from gymport.common.arguments import one_of, real_number, whole_number
from gymport.common.errors import UsageError
from gymport.envs.registry import LISTINGS

from ..discretizer import ButtonDiscretizer, Combo, combo_names
from ..frameskip import MAX_SKIP, StochasticFrameSkip
from ..games import Game
from ..registry import Reward, extensions_of
from ..workers import map_array
from .controls import Controls
from .stages import CustomReward, EmulatorSkip, EpisodeStatistics, PolicyView, first_player
from .views import StackedFrames, VariableVector, View

MAX_STACK = 256
POLICIES = ("CnnPolicy", "MlpPolicy")


class Pipeline:
    """One game and its stages. A `policy` of None leaves the screen as it is."""

    def __init__(
        self,
        game: Game,
        policy: str | None,
        frame_skip: int,
        stickprob: float,
        frame_stack: int,
        clip_rewards: bool,
        reward: str | Reward | None,
        combos: Sequence[Combo] | None,
        wrapper: Callable[[gymnasium.Env], gymnasium.Env] | None = None,
    ) -> None:
        self.game = game
        self.policy = one_of("policy", policy, [*POLICIES, None])
        self.frame_skip = whole_number("frame_skip", frame_skip, 1, MAX_SKIP)
        self.stickprob = real_number("stickprob", stickprob, high=1)
        self.frame_stack = whole_number("frame_stack", frame_stack, 1, MAX_STACK)
        self.clip_rewards = clip_rewards
        # Looked up here, because a worker's registry is empty.
        self.observation = extensions_of(game.name).observation
        self.reward = extensions_of(game.name).reward(reward)
        self.combos = combos
        self.wrapper = wrapper
        self.t_start = time.time()
        if game.name in LISTINGS and self.frame_skip > 1:
            warnings.warn(
                f"A frame of {game.name} is a whole turn, so the skip plays each action "
                f"{self.frame_skip} times. To decide every turn, give frame_skip=1 and "
                "stickprob=0, or use_frame_skip=False.",
                stacklevel=3,
            )

    def controls(self) -> Controls:
        combos = None if self.combos is None else [*map(combo_names, self.combos)]
        return Controls(self.frame_skip, combos)

    def for_worker(self, rank: int) -> "Pipeline":
        """Workers number their movies alike, so each records into a folder of its own."""
        folder = self.game.settings.get("record") if self.game.emulated else None
        if not folder:
            return self
        own = Path("." if folder is True else folder, str(rank))
        pipeline = copy.copy(self)
        pipeline.game = self.game.replace(settings={**self.game.settings, "record": own})
        return pipeline

    def build(self) -> gymnasium.Env:
        console = self.game.replace(multi_rewards=True).open()
        try:
            env: gymnasium.Env = console
            if self.reward is not None:
                env = CustomReward(console, self.reward)
            if self.wrapper is not None:
                env = self.wrapper(env)
            view: View | None = None
            if self.policy == "MlpPolicy":
                view = VariableVector(console, self.observation)
            elif self.policy == "CnnPolicy":
                if (env.observation_space.shape or ())[2:] != (3,):
                    raise UsageError(f"CnnPolicy needs RGB frames, not {env.observation_space}.")
                view = StackedFrames(self.frame_stack)
            is_plain = env is console and hasattr(env, "hold") and env.render_mode != "human"
            skip = EmulatorSkip if is_plain else StochasticFrameSkip
            env = EpisodeStatistics(env, self.policy == "MlpPolicy", self.t_start)
            env = skip(env, self.frame_skip, self.stickprob)
            if self.combos is not None:
                env = ButtonDiscretizer(env, self.combos)
            return PolicyView(env, view, self.clip_rewards)
        except BaseException:
            console.close()
            raise


class PipelineHost:
    """Runs in a worker. Observations go into shared memory, and the rest is returned."""

    def __init__(self, pipeline: Pipeline) -> None:
        self.env = pipeline.build()
        self._takes_bytes = isinstance(getattr(self.env, "env", None), EmulatorSkip)
        if "cv2" in sys.modules:
            sys.modules["cv2"].setNumThreads(0)  # The other workers need the other cores.

    def describe(self) -> tuple[gymnasium.Space, gymnasium.Space]:
        return self.env.observation_space, self.env.action_space

    def attach(self, descriptor: int, shape: tuple[int, ...], dtype: Any, rank: int) -> None:
        self._observation = map_array(descriptor, shape, dtype)[rank]
        self.env.draw_into(self._observation)  # type: ignore[attr-defined]

    def reset(self, seed: int | None, options: dict[str, Any] | None) -> dict[str, Any]:
        self._observation[...], info = self.env.reset(seed=seed, options=options)
        return info

    def step(self, action: Any) -> tuple[float, bool, dict[str, Any], dict[str, Any] | None]:
        """The last entry is the info of the reset that follows an episode's end."""
        if isinstance(action, list) or (isinstance(action, bytes) and not self._takes_bytes):
            action = np.array([*action])
        observation, reward, terminated, truncated, info = self.env.step(action)
        info["TimeLimit.truncated"] = truncated and not terminated
        if isinstance(reward, list):
            info["player_rewards"] = reward
        if terminated or truncated:
            info["terminal_observation"] = np.array(observation)
            return first_player(reward), True, info, self.reset(None, None)
        if observation is not self._observation:
            self._observation[...] = observation
        return first_player(reward), False, info, None

    def _layers(self) -> list[gymnasium.Env]:
        layers = [self.env]
        while isinstance(layers[-1], gymnasium.Wrapper):
            layers.append(layers[-1].env)
        return layers

    def _owner(self, name: str) -> Any:
        """The outermost layer that has this attribute of its own."""
        for layer in self._layers():
            if name in vars(layer) or hasattr(type(layer), name):
                return layer
        return None

    def has_attr(self, name: str) -> bool:
        return self._owner(name) is not None

    def get_attr(self, name: str) -> Any:
        return getattr(self._owner(name), name)

    def set_attr(self, name: str, value: Any) -> None:
        setattr(self._owner(name) or self.env, name, value)

    def call_method(self, name: str, arguments: Sequence[Any], keywords: dict[str, Any]) -> Any:
        return self.get_attr(name)(*arguments, **keywords)

    def is_wrapped(self, module: str, name: str) -> bool:
        """The class comes by name, since unpickling one of SB3's would import torch."""
        classes = (base for layer in self._layers() for base in type(layer).__mro__)
        return any((one.__module__, one.__name__) == (module, name) for one in classes)

    def close(self) -> None:
        self.env.close()
