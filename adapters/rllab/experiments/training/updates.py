"""The update rules of `lasagne.updates`, as values for `update_method`.

Each is built with its settings. Called with a gradient, it returns the change of the parameters.
"""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np


@dataclass
class GradientDescent:
    learning_rate: float

    def __call__(self, gradient: np.ndarray) -> np.ndarray:
        return -self.learning_rate * gradient


@dataclass
class Momentum(GradientDescent):
    momentum: float = 0.9
    velocity: Any = field(default=0.0, init=False)

    def __call__(self, gradient: np.ndarray) -> np.ndarray:
        self.velocity = self.momentum * self.velocity - self.learning_rate * gradient
        return self.velocity


class NesterovMomentum(Momentum):
    def __call__(self, gradient: np.ndarray) -> np.ndarray:
        return self.momentum * super().__call__(gradient) - self.learning_rate * gradient


@dataclass
class Adagrad(GradientDescent):
    learning_rate: float = 1.0
    epsilon: float = 1e-6
    squares: Any = field(default=0.0, init=False)

    def __call__(self, gradient: np.ndarray) -> np.ndarray:
        self.squares = self.squares + gradient**2
        return super().__call__(gradient) / np.sqrt(self.squares + self.epsilon)


@dataclass
class RMSProp(GradientDescent):
    learning_rate: float = 1.0
    rho: float = 0.9
    epsilon: float = 1e-6
    squares: Any = field(default=0.0, init=False)

    def __call__(self, gradient: np.ndarray) -> np.ndarray:
        self.squares = self.rho * self.squares + (1 - self.rho) * gradient**2
        return super().__call__(gradient) / np.sqrt(self.squares + self.epsilon)


@dataclass
class Adam(GradientDescent):
    """As in Lasagne and TensorFlow 1, epsilon is added before the bias correction."""

    learning_rate: float = 0.001
    beta1: float = 0.9
    beta2: float = 0.999
    epsilon: float = 1e-8
    steps: Any = field(default=0.0, init=False)
    average: Any = field(default=0.0, init=False)
    squares: Any = field(default=0.0, init=False)

    def __call__(self, gradient: np.ndarray) -> np.ndarray:
        self.steps += 1
        self.average = self.beta1 * self.average + (1 - self.beta1) * gradient
        self.squares = self.beta2 * self.squares + (1 - self.beta2) * gradient**2
        correction = math.sqrt(1 - self.beta2**self.steps) / (1 - self.beta1**self.steps)
        return correction * super().__call__(self.average) / (np.sqrt(self.squares) + self.epsilon)
