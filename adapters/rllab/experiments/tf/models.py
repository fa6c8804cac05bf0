"""The policies and the network as the tf launchers spell them: with a name first."""

import math
from collections.abc import Sequence
from typing import Any

import autograd.numpy as anp

from gymport.common.arguments import one_of

from ...api.serializable import Serializable
from ..models import network, policies
from ..models.nonlinearities import softplus, tanh


class MLP(network.MLP):
    def __init__(
        self,
        name: str,
        output_dim: int,
        hidden_sizes: Sequence[int],
        hidden_nonlinearity: Any,
        output_nonlinearity: Any,
        hidden_W_init: Any = None,
        hidden_b_init: Any = None,
        output_W_init: Any = None,
        output_b_init: Any = None,
        input_var: None = None,
        input_layer: None = None,
        input_shape: Sequence[int] | None = None,
        batch_normalization: bool = False,
        weight_normalization: bool = False,
    ) -> None:
        Serializable.quick_init(self, locals())
        layers = output_dim, hidden_sizes, hidden_nonlinearity, output_nonlinearity
        initializers = hidden_W_init, hidden_b_init, output_W_init, output_b_init
        normalized = batch_normalization or weight_normalization
        super().__init__(
            *layers, *initializers, name, input_var, input_layer, input_shape, normalized
        )


class GaussianMLPPolicy(policies.GaussianMLPPolicy):
    def __init__(
        self,
        name: str,
        env_spec: Any,
        hidden_sizes: Sequence[int] = (32, 32),
        learn_std: bool = True,
        init_std: float = 1.0,
        adaptive_std: bool = False,
        std_share_network: bool = False,
        std_hidden_sizes: Sequence[int] = (32, 32),
        min_std: float | None = 1e-6,
        std_hidden_nonlinearity: Any = tanh,
        hidden_nonlinearity: Any = tanh,
        output_nonlinearity: Any = None,
        mean_network: MLP | None = None,
        std_network: MLP | None = None,
        std_parametrization: str = "exp",
    ) -> None:
        Serializable.quick_init(self, locals())
        self.name = name
        self.std_parametrization = one_of(
            "std_parametrization", std_parametrization, ("exp", "softplus")
        )
        spread = learn_std, init_std, adaptive_std, std_share_network, std_hidden_sizes, min_std
        activations = std_hidden_nonlinearity, hidden_nonlinearity, output_nonlinearity
        super().__init__(env_spec, hidden_sizes, *spread, *activations, mean_network, std_network)

    def _stored_std(self, std: float) -> float:
        return math.log(std if self.std_parametrization == "exp" else math.expm1(std))

    def _log_std(self, stored: Any) -> Any:
        return stored if self.std_parametrization == "exp" else anp.log(softplus(stored))


class CategoricalMLPPolicy(policies.CategoricalMLPPolicy):
    def __init__(
        self,
        name: str,
        env_spec: Any,
        hidden_sizes: Sequence[int] = (32, 32),
        hidden_nonlinearity: Any = tanh,
        prob_network: MLP | None = None,
    ) -> None:
        Serializable.quick_init(self, locals())
        self.name = name
        super().__init__(env_spec, hidden_sizes, hidden_nonlinearity, prob_network=prob_network)
