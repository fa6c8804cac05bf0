"""The stock policies of stable-baselines 2 in NumPy, so that acting needs no TensorFlow.

Releases before 2.6 stored weights without names. All store them in the order in which the policy
made them, so its class and arguments say which is which, and each shape is checked.
"""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np
from gymnasium import spaces

Layer = Callable[[np.ndarray], np.ndarray]

_FAMILIES = {f"stable_baselines.{x}.policies": x for x in ("common", "deepq", "ddpg", "sac", "td3")}
_CLASSES = {"MlpPolicy", "CnnPolicy", "LnMlpPolicy", "LnCnnPolicy", "FeedForwardPolicy"}
_ARGUMENTS = {"layers", "net_arch", "act_fun", "layer_norm", "feature_extraction"}
# Dueling moves all of a state's values alike, and the other only serves training.
_WITHOUT_EFFECT = {"dueling", "reg_weight"}
_ACTIVATIONS: dict[str, Layer] = {
    "tanh": np.tanh,
    "relu": lambda x: np.maximum(x, 0),
    "leaky_relu": lambda x: np.maximum(x, 0.2 * x),
    "elu": lambda x: np.where(x > 0, x, np.expm1(np.minimum(x, 0))),
    "sigmoid": lambda x: 0.5 + 0.5 * np.tanh(x / 2),
}


class UnknownNetworkError(Exception):
    """The file does not settle what the policy computes."""


def _activation(stored: Any) -> Layer:
    is_named = isinstance(stored, type)
    if is_named and stored.__module__.startswith("tensorflow.") and stored.__name__ in _ACTIVATIONS:
        return _ACTIVATIONS[stored.__name__]
    raise UnknownNetworkError(f"its act_fun is none of TensorFlow's {', '.join(_ACTIVATIONS)}")


class Network:
    """Acts as `predict` of the model that had this data and these weights."""

    def __init__(self, data: dict[str, Any], weights: list[np.ndarray]) -> None:
        self.observation_space = data["observation_space"]
        self.action_space = data["action_space"]
        self.random = np.random.default_rng()
        kind, options = data["policy"], data.get("policy_kwargs") or {}
        if not isinstance(kind, type):
            raise UnknownNetworkError("its policy is code that the file itself contains")
        if kind.__module__ not in _FAMILIES or kind.__name__ not in _CLASSES:
            name = f"{kind.__module__}.{kind.__name__}"
            raise UnknownNetworkError(f"its policy {name} is no stock feed-forward policy")
        if unknown := options.keys() - _ARGUMENTS - _WITHOUT_EFFECT:
            raise UnknownNetworkError(f"its policy was given {', '.join(sorted(unknown))}")
        self._family = _FAMILIES[kind.__module__]
        #: Whether `predict` draws its action unless it is told not to.
        self.draws = self._family == "common"
        self._unread = iter(weights[self._family == "deepq" :])  # DQN's first is its epsilon.
        self._layers: list[Layer] = []
        self._shape: tuple[int, ...] = (spaces.flatdim(self.observation_space),)
        sees_images = "Mlp" not in kind.__name__ and options.get("feature_extraction") != "mlp"
        if sees_images:
            self._add_image_scale()
        if self._family == "ddpg":
            self._add_ddpg_scale(data, weights)
        if sees_images:
            self._add_nature_cnn()
        activation = _ACTIVATIONS["tanh" if self._family == "common" else "relu"]
        activation = _activation(options["act_fun"]) if "act_fun" in options else activation
        sizes = [64, 64] if options.get("layers") is None else options["layers"]
        if self._family == "common":
            plan = options.get("net_arch")
            plan = [{"pi": sizes, "vf": sizes}] if plan is None else plan
            self._add_actor_critic([] if sees_images else plan, activation)
        else:
            has_norm = kind.__name__.startswith("Ln") or options.get("layer_norm", False)
            for size in [] if sees_images and self._family == "deepq" else sizes:
                self._add_dense(size, activation, has_norm)
        width = spaces.flatdim(self.action_space)
        self._head = self._dense(self._shape[0], width)
        if self._family == "sac":
            log_std = self._dense(self._shape[0], width)
            self._log_std: Layer = lambda x: np.clip(log_std(x), -20, 2)
        elif self._family == "common" and isinstance(self.action_space, spaces.Box):
            constant = self._take(1, width)[0]
            self._log_std = lambda x: constant

    def _take(self, *shape: int) -> np.ndarray:
        weight = next(self._unread, None)
        if weight is None or weight.shape != shape:
            raise UnknownNetworkError(
                f"it lacks a weight of shape {shape} where its policy has one"
            )
        return weight

    def _dense(self, inputs: int, outputs: int) -> Layer:
        matrix, bias = self._take(inputs, outputs), self._take(outputs)
        return lambda x: x @ matrix + bias

    def _add_dense(self, size: int, activation: Layer, has_norm: bool = False) -> None:
        self._layers.append(self._dense(self._shape[0], size))
        if has_norm:
            shift, gain = self._take(size), self._take(size)
            self._layers.append(lambda x: (x - x.mean()) / np.sqrt(x.var() + 1e-12) * gain + shift)
        self._layers.append(activation)
        self._shape = (size,)

    def _add_image_scale(self) -> None:
        low, high = self.observation_space.low.ravel(), self.observation_space.high.ravel()
        if np.isfinite([low, high]).all() and np.any(high != low):
            self._layers.append(lambda x: (x - low) / (high - low))

    def _add_ddpg_scale(self, data: dict[str, Any], weights: list[np.ndarray]) -> None:
        if data["normalize_observations"]:
            total, squares, count = weights[-6 if data["normalize_returns"] else -3 :][:3]
            if not total.shape == squares.shape == self.observation_space.shape or count.shape:
                raise UnknownNetworkError("it normalizes observations, but holds no statistics")
            mean, square = ((x / count).astype(np.float32).ravel() for x in (total, squares))
            deviation = np.sqrt(np.maximum(square - mean**2, 0.01))
            self._layers.append(lambda x: (x - mean) / deviation)
        low, high = data["observation_range"]
        self._layers.append(lambda x: np.clip(x, low, high))

    def _add_nature_cnn(self) -> None:
        self._shape = self.observation_space.shape
        for filters, size, stride in (32, 8, 4), (64, 4, 2), (64, 3, 1):
            self._add_convolution(filters, size, stride)
        self._shape = (int(np.prod(self._shape)),)
        self._add_dense(512, _ACTIVATIONS["relu"])

    def _add_convolution(self, filters: int, size: int, stride: int) -> None:
        shape = self._shape
        kernel = self._take(size, size, shape[2], filters).transpose(2, 0, 1, 3).copy()
        bias = self._take(1, filters, 1, 1).ravel()

        def convolve(x: np.ndarray) -> np.ndarray:
            view: Any = np.lib.stride_tricks.sliding_window_view
            patches = view(x.reshape(shape), (size, size), (0, 1))[::stride, ::stride]
            return np.maximum(np.tensordot(patches, kernel, 3) + bias, 0).ravel()

        self._layers.append(convolve)
        self._shape = (*((x - size) // stride + 1 for x in shape[:2]), filters)

    def _add_actor_critic(self, plan: list[Any], activation: Layer) -> None:
        """The critic's layers lie between the actor's, and are passed over."""
        for size in itertools.takewhile(lambda x: not isinstance(x, dict), plan):
            self._add_dense(size, activation)
        apart = next((x for x in plan if isinstance(x, dict)), {})
        critic = self._shape[0]
        for own, other in itertools.zip_longest(apart.get("pi", []), apart.get("vf", [])):
            if own:
                self._add_dense(own, activation)
            if other:
                self._dense(critic, other)
                critic = other
        self._dense(critic, 1)

    def predict(self, observation: Any, memory: None, deterministic: bool) -> tuple[Any, None]:
        x = np.asarray(spaces.flatten(self.observation_space, observation), np.float32)
        for layer in self._layers:
            x = layer(x)
        output, space = self._head(x), self.action_space
        if isinstance(space, spaces.Box):
            if not deterministic and self._family in ("common", "sac"):
                output = output + np.exp(self._log_std(x)) * self.random.normal(size=output.shape)
            if self._family == "common":
                action = np.clip(output, space.low, space.high)
            else:
                action = space.low + 0.5 * (np.tanh(output) + 1) * (space.high - space.low)
        elif isinstance(space, spaces.MultiBinary):
            action = output > (0 if deterministic else self.random.logistic(size=output.shape))
        else:
            output = output + (0 if deterministic else self.random.gumbel(size=output.shape))
            parts = np.split(output, np.cumsum(getattr(space, "nvec", []), dtype=int)[:-1])
            action = np.array([part.argmax() for part in parts])
        return action.astype(space.dtype).reshape(space.shape), None
