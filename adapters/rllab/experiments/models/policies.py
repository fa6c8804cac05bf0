"""rllab's feed-forward policies, with its order of random draws and of parameters."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import autograd.numpy as anp
import numpy as np

from gymport.common.arguments import real_number
from gymport.common.errors import UsageError

from ...api import logger
from ...api.serializable import Serializable
from ...api.spaces import Box, Discrete
from ..notices import without_effect
from .distributions import Categorical, DiagonalGaussian, Info
from .network import MLP, checked_network
from .nonlinearities import softmax, tanh
from .operations import add_to_rows
from .parameters import Parameter, Parameterized

Paths = Sequence[Mapping[str, Any]]
Decision = tuple[Any, dict[str, Any]]

_SMALLEST_STD = 1e-300


class Policy(Parameterized):
    recurrent = False
    vectorized = False

    def __init__(self, env_spec: Any) -> None:
        self._env_spec = env_spec

    @property
    def env_spec(self) -> Any:
        return self._env_spec

    @property
    def observation_space(self) -> Any:
        return self._env_spec.observation_space

    @property
    def action_space(self) -> Any:
        return self._env_spec.action_space

    @property
    def state_info_specs(self) -> list[tuple[str, tuple[int, ...]]]:
        return []

    @property
    def state_info_keys(self) -> list[str]:
        return [key for key, _ in self.state_info_specs]

    def get_action(self, observation: Any) -> Decision:
        """An action, and what the algorithm should know about how it was chosen."""
        raise NotImplementedError

    def get_actions(self, observations: Any) -> Decision:
        raise NotImplementedError

    def reset(self, dones: Any = None) -> None:
        pass

    def log_diagnostics(self, paths: Paths) -> None:
        pass

    def terminate(self) -> None:
        pass


class StochasticPolicy(Policy):
    _dist: Any

    @property
    def distribution(self) -> Any:
        return self._dist

    def dist_info_sym(self, obs_var: Any, state_info_vars: Info | None = None) -> dict[str, Any]:
        """The distribution at flat observations, computed so that autograd can follow it."""
        raise NotImplementedError

    def dist_info(self, obs: Any, state_infos: Info | None = None) -> dict[str, Any]:
        return self.dist_info_sym(np.asarray(obs), state_infos)


def _sizes(policy: Policy, env_spec: Any, kind: Any, other_policy: str) -> tuple[int, int]:
    """The lengths of a flat observation and a flat action."""
    if not hasattr(getattr(env_spec, "observation_space", None), "flat_dim"):
        raise UsageError(
            "env_spec must be the spec of an rllab env, which has rllab's spaces. "
            "Wrap a gym or Gymnasium env first, and pass GymEnv(env).spec."
        )
    if not isinstance(env_spec.action_space, kind):
        raise UsageError(
            f"{type(policy).__name__} needs a {kind.__name__} action space, and this env's is "
            f"{env_spec.action_space}. {other_policy}"
        )
    return env_spec.observation_space.flat_dim, env_spec.action_space.flat_dim


class GaussianMLPPolicy(StochasticPolicy):
    """Normally distributed actions, with the mean from a network."""

    vectorized = True
    _std_source: Any = None

    def __init__(
        self,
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
        dist_cls: type = DiagonalGaussian,
    ) -> None:
        Serializable.quick_init(self, locals())
        super().__init__(env_spec)
        inputs, outputs = _sizes(self, env_spec, Box, "Discrete ones take CategoricalMLPPolicy.")
        if std_share_network:
            without_effect(self, ["std_share_network"])
        if mean_network is None:
            mean_network = MLP(
                outputs,
                hidden_sizes,
                hidden_nonlinearity,
                output_nonlinearity,
                input_shape=[inputs],
            )
        self._mean_network = checked_network("mean_network", mean_network, inputs, outputs)
        if std_network is None and adaptive_std:
            std_network = MLP(
                outputs, std_hidden_sizes, std_hidden_nonlinearity, None, input_shape=[inputs]
            )
        self._spread: MLP | Parameter
        if std_network is None:
            stds = np.broadcast_to(init_std, outputs).tolist()
            start = [self._stored_std(real_number("init_std", std, _SMALLEST_STD)) for std in stds]
            self._spread = Parameter(
                "output_log_std.param", start, trainable=learn_std, regularizable=True
            )
        else:
            self._spread = checked_network("std_network", std_network, inputs, outputs)
        self.min_std = min_std if min_std is None else real_number("min_std", min_std, 0)
        self._dist = dist_cls(outputs)

    def _stored_std(self, std: float) -> float:
        """The parameter that stands for a standard deviation."""
        return math.log(std)

    def _log_std(self, stored: Any) -> Any:
        return stored

    def _log_std_at(self, flat: Any) -> Any:
        """One that is the same everywhere comes as a single vector, even for a batch."""
        spread = self._spread
        stored = spread.value if isinstance(spread, Parameter) else spread.forward(flat)
        floor = self._stored_std(self.min_std) if self.min_std else -math.inf
        # At the floor itself the whole gradient passes, as in Theano and TensorFlow.
        return self._log_std(anp.where(stored < floor, floor, stored))

    def dist_info_sym(self, obs_var: Any, state_info_vars: Info | None = None) -> dict[str, Any]:
        mean, log_std = self._mean_network.forward(obs_var), self._log_std_at(obs_var)
        if log_std.ndim < mean.ndim:
            log_std = add_to_rows(np.zeros(mean.shape), log_std)
        return {"mean": mean, "log_std": log_std}

    def _f_dist(self, flat_observations: Any) -> list[np.ndarray]:
        """The means and log stds. Scripts call this for the action without its noise."""
        info = self.dist_info(flat_observations)
        return [info["mean"], info["log_std"]]

    def get_action(self, observation: Any) -> Decision:
        flat, spread = self.observation_space.flatten(observation), self._spread
        # A std that is the same everywhere is worked out again only when it has changed.
        source = (spread.value.tobytes(), self.min_std) if type(spread) is Parameter else None
        if source is None or source != self._std_source:
            self._last_log_std, self._std_source = self._log_std_at(flat), source
            self._last_std = np.exp(self._last_log_std)
        mean = self._mean_network.forward(flat)
        action = np.random.standard_normal(len(mean))
        action *= self._last_std
        action += mean
        return action, {"mean": mean, "log_std": self._last_log_std.copy()}

    def get_actions(self, observations: Any) -> Decision:
        info = self.dist_info(self.observation_space.flatten_n(observations))
        return DiagonalGaussian().sample(info), info

    def get_params_internal(self, **tags: bool) -> list[Parameter]:
        spread = (
            [self._spread] if isinstance(self._spread, Parameter) else self._spread.get_params()
        )
        return [item for item in self._mean_network.get_params() + spread if item.has_tags(tags)]

    def log_diagnostics(self, paths: Paths) -> None:
        log_stds = np.concatenate([path["agent_infos"]["log_std"] for path in paths])
        logger.record_tabular("AveragePolicyStd", np.exp(log_stds).mean())


class CategoricalMLPPolicy(StochasticPolicy):
    """Discrete actions, with their probabilities from a network."""

    vectorized = True

    def __init__(
        self,
        env_spec: Any,
        hidden_sizes: Sequence[int] = (32, 32),
        hidden_nonlinearity: Any = tanh,
        num_seq_inputs: int | None = 1,
        prob_network: MLP | None = None,
    ) -> None:
        Serializable.quick_init(self, locals())
        super().__init__(env_spec)
        inputs, outputs = _sizes(self, env_spec, Discrete, "A Box takes GaussianMLPPolicy.")
        # Early snapshots have prob_network=None in this place.
        if num_seq_inputs not in (1, None):
            raise UsageError("num_seq_inputs must be 1. Stack the observations in the env instead.")
        if prob_network is None:
            prob_network = MLP(
                outputs, hidden_sizes, hidden_nonlinearity, softmax, input_shape=[inputs]
            )
        self._prob_network = checked_network("prob_network", prob_network, inputs, outputs)
        self._dist = Categorical(outputs)

    def dist_info_sym(self, obs_var: Any, state_info_vars: Info | None = None) -> dict[str, Any]:
        return {"prob": self._prob_network.forward(obs_var)}

    def _f_prob(self, flat_observations: Any) -> np.ndarray:
        """The chance of each action. Scripts call this for the most likely one."""
        return self.dist_info(flat_observations)["prob"]

    def get_action(self, observation: Any, deterministic: bool = False) -> Decision:
        chances = self._prob_network.forward(self.observation_space.flatten(observation))
        action = chances.argmax() if deterministic else self.action_space.weighted_sample(chances)
        return action, {"prob": chances}

    def get_actions(self, observations: Any) -> Decision:
        info = self.dist_info(self.observation_space.flatten_n(observations))
        return [self.action_space.weighted_sample(row) for row in info["prob"]], info

    def get_params_internal(self, **tags: bool) -> list[Parameter]:
        return self._prob_network.get_params(**tags)
