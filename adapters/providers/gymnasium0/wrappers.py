"""The wrappers that Gymnasium 1.0 removed, or replaced by ones that give other results."""

from collections import OrderedDict
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.utils import RecordConstructorArgs

from ...gym.incoming import FromGym as EnvCompatibility
from ...gym.standin.observations import STATE_KEY, LazyFrames, opencv
from ...gym.standin.step_api import step_api_compatibility
from ...gym.standin.video import capped_cubic_video_schedule
from ...gym.standin.wrappers import listed_infos

__all__ = [
    "STATE_KEY",
    "AutoResetWrapper",
    "EnvCompatibility",
    "FrameStack",
    "GrayScaleObservation",
    "LazyFrames",
    "PixelObservationWrapper",
    "StepAPICompatibility",
    "VectorListInfo",
    "capped_cubic_video_schedule",
]


class VectorListInfo(gymnasium.Wrapper, RecordConstructorArgs):
    def __init__(self, env: Any) -> None:
        RecordConstructorArgs.__init__(self)
        super().__init__(env)
        self.num_envs = env.num_envs

    def reset(self, **kwargs: Any) -> Any:
        observations, infos = self.env.reset(**kwargs)
        return observations, listed_infos(infos, self.num_envs)

    def step(self, action: Any) -> Any:
        *rest, infos = self.env.step(action)
        return *rest, listed_infos(infos, self.num_envs)


class FrameStack(gymnasium.wrappers.FrameStackObservation):
    def __init__(self, env: Any, num_stack: int, lz4_compress: bool = False) -> None:
        RecordConstructorArgs.__init__(self, num_stack=num_stack, lz4_compress=lz4_compress)
        super().__init__(env, num_stack)
        self.num_stack = num_stack


class GrayScaleObservation(gymnasium.ObservationWrapper, RecordConstructorArgs):
    """With OpenCV's weights, which are not those of today's `GrayscaleObservation`."""

    def __init__(self, env: Any, keep_dim: bool = False) -> None:
        RecordConstructorArgs.__init__(self, keep_dim=keep_dim)
        super().__init__(env)
        shape = (*env.observation_space.shape[:2], *([1] if keep_dim else []))
        self.observation_space = spaces.Box(0, 255, shape, np.uint8)

    def observation(self, observation: Any) -> Any:
        cv2 = opencv()
        return cv2.cvtColor(observation, cv2.COLOR_RGB2GRAY).reshape(self.observation_space.shape)


class AutoResetWrapper(gymnasium.Wrapper, RecordConstructorArgs):
    """Resets on the step that ends an episode. Today's `Autoreset` waits for the next."""

    def __init__(self, env: Any) -> None:
        RecordConstructorArgs.__init__(self)
        super().__init__(env)

    def step(self, action: Any) -> Any:
        observation, reward, terminated, truncated, info = self.env.step(action)
        if terminated or truncated:
            final = {"final_observation": observation, "final_info": info}
            observation, info = self.env.reset()
            info = {**info, **final}
        return observation, reward, terminated, truncated, info


class StepAPICompatibility(gymnasium.Wrapper, RecordConstructorArgs):
    def __init__(self, env: Any, output_truncation_bool: bool = True) -> None:
        RecordConstructorArgs.__init__(self, output_truncation_bool=output_truncation_bool)
        super().__init__(env)
        self.output_truncation_bool = output_truncation_bool

    def step(self, action: Any) -> Any:
        return step_api_compatibility(self.env.step(action), self.output_truncation_bool)


class PixelObservationWrapper(gymnasium.ObservationWrapper, RecordConstructorArgs):
    """Always gives a dict, where today's `AddRenderObservation` may give the bare picture."""

    def __init__(
        self, env: Any, pixels_only: bool = True, pixel_keys: Sequence[str] = ("pixels",)
    ) -> None:
        RecordConstructorArgs.__init__(self, pixels_only=pixels_only, pixel_keys=pixel_keys)
        super().__init__(env)
        if env.render_mode != "rgb_array":
            raise gymnasium.error.Error(f'Make {env} with render_mode="rgb_array".')
        self._pixels_only, self._pixel_keys = pixels_only, pixel_keys
        env.reset()
        picture = spaces.Box(0, 255, env.render().shape, np.uint8)
        parts = self._with_pixels(
            getattr(env.observation_space, "spaces", env.observation_space), picture
        )
        self.observation_space = spaces.Dict(list(parts.items()))

    def observation(self, observation: Any) -> Any:
        return self._with_pixels(observation, self.env.render())

    def _with_pixels(self, whole: Any, picture: Any) -> OrderedDict[str, Any]:
        kept = {} if self._pixels_only else whole if isinstance(whole, dict) else {STATE_KEY: whole}
        return OrderedDict({**kept, **dict.fromkeys(self._pixel_keys, picture)})
