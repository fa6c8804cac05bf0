"""gym's observation wrappers. Gymnasium's differ from them in dtype or shape, or are gone."""

import importlib
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from gymport.envs.errors import MissingDependency, unknown_name

from ..spaces import to_gymnasium_space
from . import spaces
from .core import ObservationWrapper
from .wrappers import is_vector, running_moments


class TransformObservation(ObservationWrapper):
    def __init__(self, env: Any, f: Callable[[Any], Any]) -> None:
        super().__init__(env)
        self.f = f

    def observation(self, observation: Any) -> Any:
        return self.f(observation)


class FlattenObservation(ObservationWrapper):
    def __init__(self, env: Any) -> None:
        super().__init__(env)
        self._whole = to_gymnasium_space(env.observation_space)
        self.observation_space = spaces.flatten_space(self._whole)

    def observation(self, observation: Any) -> Any:
        return spaces.flatten(self._whole, observation)


class FlattenDictWrapper(ObservationWrapper):
    """The parts keep their own dtype, as in gym, whatever the space says."""

    def __init__(self, env: Any, dict_keys: Sequence[str]) -> None:
        super().__init__(env)
        self.dict_keys = dict_keys
        size = sum(int(np.prod(part.shape)) for part in _parts(env, dict_keys))
        self.observation_space = spaces.Box(-np.inf, np.inf, (size,))

    def observation(self, observation: Any) -> Any:
        return np.concatenate([np.ravel(observation[key]) for key in self.dict_keys])


class FilterObservation(ObservationWrapper):
    def __init__(self, env: Any, filter_keys: Sequence[str] | None = None) -> None:
        super().__init__(env)
        parts = env.observation_space.spaces
        self._keys = list(parts if filter_keys is None else filter_keys)
        _parts(env, self._keys)
        self.observation_space = spaces.Dict([kv for kv in parts.items() if kv[0] in self._keys])

    def observation(self, observation: Any) -> Any:
        return type(observation)(kv for kv in observation.items() if kv[0] in self._keys)


def _parts(env: Any, keys: Sequence[str]) -> list[Any]:
    parts = env.observation_space.spaces
    for key in keys:
        if key not in parts:
            raise unknown_name("observation key", key, parts)
    return [parts[key] for key in keys]


class FrameStack(ObservationWrapper):
    """Gives arrays where gym gave `LazyFrames`, so `lz4_compress` has nothing to do."""

    def __init__(self, env: Any, num_stack: int, lz4_compress: bool = False) -> None:
        super().__init__(env)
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
    def __init__(self, env: Any) -> None:
        super().__init__(env)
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


class NormalizeObservation(ObservationWrapper):
    def __init__(self, env: Any, epsilon: float = 1e-8) -> None:
        super().__init__(env)
        self.epsilon = epsilon
        one = env.single_observation_space if is_vector(env) else env.observation_space
        self.obs_rms = running_moments(one.shape)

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
        cv2 = _opencv()
        return cv2.cvtColor(observation, cv2.COLOR_RGB2GRAY).reshape(self.observation_space.shape)


class ResizeObservation(ObservationWrapper):
    def __init__(self, env: Any, shape: int | Sequence[int]) -> None:
        super().__init__(env)
        self.shape = (shape, shape) if isinstance(shape, int) else tuple(shape)
        channels = env.observation_space.shape[2:]
        self.observation_space = spaces.Box(0, 255, (*self.shape, *channels), np.uint8)

    def observation(self, observation: Any) -> Any:
        cv2 = _opencv()
        height, width = self.shape
        return np.atleast_3d(cv2.resize(observation, (width, height), interpolation=cv2.INTER_AREA))


def _opencv() -> Any:
    """Any other library would give other pixels than gym did."""
    try:
        return importlib.import_module("cv2")
    except ModuleNotFoundError as error:
        message = "This wrapper needs OpenCV: pip install opencv-python-headless"
        raise MissingDependency(message, name="cv2") from error
