"""The multi-layer perceptron of rllab's policies."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from gymport.common.arguments import whole_number
from gymport.common.errors import UsageError

from ...api.seeding import weight_rng
from ...api.serializable import Serializable
from .nonlinearities import resolve, tanh
from .operations import add_to_rows, matrix_product
from .parameters import Parameter, Parameterized

MAX_WEIGHTS = 50_000_000

Initializer = Callable[[tuple[int, ...]], Any]


def glorot_uniform(shape: tuple[int, ...]) -> np.ndarray:
    bound = math.sqrt(3) * math.sqrt(2 / sum(shape))
    return weight_rng().uniform(-bound, bound, shape)


def _layer_sizes(input_shape: Any, hidden_sizes: Any, output_dim: Any) -> list[int]:
    if input_shape is None or np.ndim(hidden_sizes) != 1:
        raise UsageError(
            "A network needs an input_shape, and hidden sizes such as (32, 32) or (32,); "
            f"these are {input_shape!r} and {hidden_sizes!r}."
        )
    given = [np.prod(input_shape), *hidden_sizes, output_dim]
    sizes = [whole_number("The size of a layer", size, 1, MAX_WEIGHTS) for size in given]
    if sum(inputs * outputs for inputs, outputs in pairwise(sizes)) > MAX_WEIGHTS:
        raise UsageError(f"Layers of {sizes} have more than {MAX_WEIGHTS:,} weights, the limit.")
    return sizes


class MLP(Parameterized):
    """Dense layers. An initializer is a function from a shape to an array."""

    def __init__(
        self,
        output_dim: int,
        hidden_sizes: Sequence[int],
        hidden_nonlinearity: Any,
        output_nonlinearity: Any,
        hidden_W_init: Initializer | None = None,
        hidden_b_init: Initializer | None = None,
        output_W_init: Initializer | None = None,
        output_b_init: Initializer | None = None,
        name: str | None = None,
        input_var: None = None,
        input_layer: None = None,
        input_shape: Sequence[int] | None = None,
        batch_norm: bool = False,
    ) -> None:
        Serializable.quick_init(self, locals())
        if batch_norm or input_var is not None or input_layer is not None:
            raise UsageError(
                "gymport's MLP takes no normalization, input_var or input_layer. Leave them out."
            )
        sizes = _layer_sizes(input_shape, hidden_sizes, output_dim)
        self.input_dim, self.output_dim = sizes[0], sizes[-1]
        hidden = hidden_W_init, hidden_b_init, resolve("hidden_nonlinearity", hidden_nonlinearity)
        output = output_W_init, output_b_init, resolve("output_nonlinearity", output_nonlinearity)
        self._layers = []
        for index, shape in enumerate(pairwise(sizes)):
            is_output = index == len(hidden_sizes)
            weight_init, bias_init, activation = output if is_output else hidden
            label = (f"{name}_" if name else "") + ("output" if is_output else f"hidden_{index}")
            weights = (weight_init or glorot_uniform)(shape)
            biases = (bias_init or np.zeros)(shape[1:])
            self._layers.append(
                (
                    Parameter(f"{label}.W", weights, trainable=True, regularizable=True),
                    Parameter(f"{label}.b", biases, trainable=True),
                    activation,
                )
            )

    def forward(self, inputs: Any) -> Any:
        """The output for one flat input or a batch of them."""
        if inputs.shape[-1] != self.input_dim:
            raise UsageError(
                f"The policy was built for observations of {self.input_dim} numbers, and got "
                f"{inputs.shape[-1]}. Make the env's observation_space match what its reset() and "
                "step() return. For a goal env's dicts, use FlattenDictWrapper."
            )
        if inputs.ndim == 1:  # Sampling is never traced, and skips autograd's dispatch.
            for weights, biases, activation in self._layers:
                inputs = inputs.dot(weights.value)
                inputs += biases.value
                inputs = np.tanh(inputs) if activation is tanh else activation(inputs)
            return inputs
        for weights, biases, activation in self._layers:
            inputs = activation(add_to_rows(matrix_product(inputs, weights.value), biases.value))
        return inputs

    def get_params_internal(self, **tags: bool) -> list[Parameter]:
        return [item for *pair, _ in self._layers for item in pair if item.has_tags(tags)]


def checked_network(argument: str, network: Any, input_dim: int, output_dim: int) -> MLP:
    """A network that a launcher built itself, if a policy with these sizes can use it."""
    if not isinstance(network, MLP):
        raise UsageError(
            f"{argument} must be an MLP of rllab.core.network, not {type(network).__name__}. "
            "gymport has no Lasagne or TensorFlow layers."
        )
    if (network.input_dim, network.output_dim) != (input_dim, output_dim):
        raise UsageError(
            f"{argument} maps {network.input_dim} inputs to {network.output_dim} outputs, "
            f"but the env needs {input_dim} to {output_dim}."
        )
    return network
