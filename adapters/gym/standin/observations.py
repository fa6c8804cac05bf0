"""gym's observation wrappers. Gymnasium's differ from them in dtype or shape, or are gone."""

import functools
import importlib
from collections import OrderedDict, deque
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from gymport.common.errors import MissingDependency, unknown_name

from ..convention import render_takes_mode
from ..errors import Error
from ..release import since
from ..spaces import to_gymnasium_space
from . import spaces
from .core import ObservationWrapper, Wrapper
from .step_api import is_vector
from .wrappers import RunningMeanStd


class TransformObservation(ObservationWrapper):
    def __init__(self, env: Any, f: Callable[[Any], Any]) -> None:
        super().__init__(env)
        self.f = f

    def observation(self, observation: Any) -> Any:
        return self.f(observation)


class FlattenObservation(ObservationWrapper):
    def __init__(self, env: Any) -> None:
        super().__init__(env)
        self.observation_space = spaces.flatten_space(self._whole)

    @functools.cached_property
    def _whole(self) -> Any:
        space = self.env.observation_space
        return space if isinstance(space, spaces.Space) else to_gymnasium_space(space)

    def observation(self, observation: Any) -> Any:
        return spaces.flatten(self._whole, observation)


class FlattenDictWrapper(ObservationWrapper):
    """The parts keep their own dtype, as in gym, whatever the space says."""

    def __init__(self, env: Any, dict_keys: Sequence[str]) -> None:
        super().__init__(env)
        self.dict_keys = dict_keys
        size = sum(int(np.prod(part.shape)) for part in _parts(env, dict_keys))
        self.observation_space = spaces.Box(-np.inf, np.inf, (size,), np.float32)

    def observation(self, observation: Any) -> Any:
        return np.concatenate([np.ravel(observation[key]) for key in self.dict_keys])


class FilterObservation(ObservationWrapper):
    def __init__(self, env: Any, filter_keys: Sequence[str] | None = None) -> None:
        super().__init__(env)
        parts = env.observation_space.spaces
        keys = list(parts if filter_keys is None else filter_keys)
        _parts(env, keys)
        self.observation_space = spaces.Dict([kv for kv in parts.items() if kv[0] in keys])

    def observation(self, observation: Any) -> Any:
        kept = self.observation_space.spaces
        return type(observation)(kv for kv in observation.items() if kv[0] in kept)


def _parts(env: Any, keys: Sequence[str]) -> list[Any]:
    parts = env.observation_space.spaces
    for key in keys:
        if key not in parts:
            raise unknown_name("observation key", key, parts)
    return [parts[key] for key in keys]


STATE_KEY = "state"


class PixelObservationWrapper(ObservationWrapper):
    """A dict of pictures of the env, with or without its own observation."""

    def __init__(
        self,
        env: Any,
        pixels_only: bool = True,
        render_kwargs: dict[str, dict[str, Any]] | None = None,
        pixel_keys: Sequence[str] = ("pixels",),
    ) -> None:
        super().__init__(env)
        mode = {"mode": "rgb_array"} if render_takes_mode(env) and not since("0.26") else {}
        self._pixels_only = pixels_only
        self._render_kwargs = {k: {**(render_kwargs or {}).get(k, {}), **mode} for k in pixel_keys}
        self._observation_is_dict = isinstance(env.observation_space, spaces.Dict)
        parts = self._kept(getattr(env.observation_space, "spaces", env.observation_space))
        if taken := parts.keys() & set(pixel_keys):
            raise ValueError(f"The observation has {sorted(taken)} already. Choose other keys.")
        if since("0.25"):
            env.reset()
        for key, picture in self._pictures().items():
            low, high = (0, 255) if picture.dtype.kind in "iu" else (-np.inf, np.inf)
            parts[key] = spaces.Box(low, high, picture.shape, picture.dtype)
        self.observation_space = spaces.Dict(parts)

    def observation(self, observation: Any) -> Any:
        return self._kept(observation) | self._pictures()

    def _kept(self, whole: Any) -> OrderedDict[str, Any]:
        if self._pixels_only:
            return OrderedDict()
        return OrderedDict(whole if self._observation_is_dict else {STATE_KEY: whole})

    def _pictures(self) -> dict[str, np.ndarray]:
        drawn = {key: self.env.render(**kwargs) for key, kwargs in self._render_kwargs.items()}
        if any(picture is None for picture in drawn.values()):
            raise Error(f'{self.env} draws no picture. Make it with render_mode="rgb_array".')
        return {key: x[-1] if isinstance(x, list) else x for key, x in drawn.items()}


class _OfEitherApi(ObservationWrapper):
    """In gym 0.25 these chose the number of results, as plain wrappers did."""

    def step(self, action: Any) -> Any:
        observation, *rest = Wrapper.step(self, action)
        return self.observation(observation), *rest


class FrameStack(_OfEitherApi):
    """Gives arrays where gym gave `LazyFrames`, so `lz4_compress` has nothing to do."""

    def __init__(
        self, env: Any, num_stack: int, lz4_compress: bool = False, new_step_api: bool = False
    ) -> None:
        super().__init__(env, new_step_api)
        self.num_stack = num_stack
        self.frames: deque[Any] = deque(maxlen=num_stack)
        one = env.observation_space
        self.observation_space = spaces.Box(one.low, one.high, (num_stack, *one.shape), one.dtype)

    def reset(self, **kwargs: Any) -> Any:
        self.frames.clear()
        return super().reset(**kwargs)

    def observation(self, observation: Any) -> Any:
        self.frames.extend([observation] * (1 if self.frames else self.num_stack))
        return np.stack(self.frames).view(LazyFrames)


class LazyFrames(np.ndarray):
    """A stack of frames, for old code that asks `isinstance(observation, LazyFrames)`."""

    def __new__(cls, frames: Sequence[Any], lz4_compress: bool = False) -> "LazyFrames":
        return np.stack(frames).view(cls)


class TimeAwareObservation(ObservationWrapper):
    def __init__(self, env: Any, new_step_api: bool = False) -> None:
        super().__init__(env, new_step_api)
        inner = env.observation_space
        self.observation_space = spaces.Box(np.append(inner.low, 0), np.append(inner.high, np.inf))
        self.t = 0

    def reset(self, **kwargs: Any) -> Any:
        self.t = 0
        return super().reset(**kwargs)

    def step(self, action: Any) -> Any:
        self.t += 1
        return super().step(action)

    def observation(self, observation: Any) -> Any:
        return np.concatenate([np.ravel(observation), [self.t]])


class NormalizeObservation(_OfEitherApi):
    def __init__(self, env: Any, epsilon: float = 1e-8, new_step_api: bool = False) -> None:
        super().__init__(env, new_step_api)
        self.epsilon = epsilon
        one = env.single_observation_space if is_vector(env) else env.observation_space
        self.obs_rms = RunningMeanStd(shape=one.shape)

    def observation(self, observation: Any) -> Any:
        moments = self.obs_rms
        moments.update(observation if is_vector(self.env) else np.array([observation]))
        return (observation - moments.mean) / np.sqrt(moments.var + self.epsilon)


class GrayScaleObservation(ObservationWrapper):
    def __init__(self, env: Any, keep_dim: bool = False) -> None:
        super().__init__(env)
        shape = (*env.observation_space.shape[:2], *([1] if keep_dim else []))
        self.observation_space = spaces.Box(0, 255, shape, np.uint8)

    def observation(self, observation: Any) -> Any:
        cv2 = opencv()
        return cv2.cvtColor(observation, cv2.COLOR_RGB2GRAY).reshape(self.observation_space.shape)


class ResizeObservation(ObservationWrapper):
    def __init__(self, env: Any, shape: int | Sequence[int]) -> None:
        super().__init__(env)
        self.shape = (shape, shape) if isinstance(shape, int) else tuple(shape)
        channels = env.observation_space.shape[2:]
        self.observation_space = spaces.Box(0, 255, (*self.shape, *channels), np.uint8)

    def observation(self, observation: Any) -> Any:
        cv2 = opencv()
        height, width = self.shape
        return np.atleast_3d(cv2.resize(observation, (width, height), interpolation=cv2.INTER_AREA))


def opencv() -> Any:
    """Any other library would give other pixels than gym did."""
    try:
        return importlib.import_module("cv2")
    except ModuleNotFoundError as error:
        message = "This wrapper needs OpenCV: pip install opencv-python-headless"
        raise MissingDependency(message, name="cv2") from error
