"""Puts earlier behaviour into Stable-Baselines3. Each function undoes one change."""

import inspect
import itertools
from typing import Any
from unittest import mock

import stable_baselines3 as sb3
from stable_baselines3.common import buffers, env_util, policies, torch_layers, utils, vec_env
from stable_baselines3.common.on_policy_algorithm import OnPolicyAlgorithm
from torch import nn

from ...gym.limits import TRUNCATED
from ...hook.patches import Patches
from .patching import around


class SharedMlpExtractor(torch_layers.MlpExtractor):
    """`[64, dict(pi=[32], vf=[16])]` is one shared layer, and then one in each network."""

    def __init__(
        self, feature_dim: int, net_arch: Any, activation_fn: Any, device: Any = "auto"
    ) -> None:
        nn.Module.__init__(self)
        entries = [net_arch] if isinstance(net_arch, dict) else net_arch
        shared = list(itertools.takewhile(lambda entry: not isinstance(entry, dict), entries))
        own = entries[len(shared)] if len(entries) > len(shared) else {}
        start = [feature_dim, *shared][-1]
        sizes = {"policy": [start, *own.get("pi", [])], "value": [start, *own.get("vf", [])]}
        layers: dict[str, list[Any]] = {"shared": [], "policy": [], "value": []}
        for pair in itertools.pairwise([feature_dim, *shared]):
            layers["shared"] += nn.Linear(*pair), activation_fn()
        # The two networks took turns at drawing their first weights.
        for pairs in itertools.zip_longest(*map(itertools.pairwise, sizes.values())):
            for name, pair in zip(sizes, pairs, strict=True):
                layers[name] += [nn.Linear(*pair), activation_fn()] if pair else []
        for name, parts in layers.items():
            setattr(self, f"{name}_net", nn.Sequential(*parts).to(utils.get_device(device)))
        self.latent_dim_pi, self.latent_dim_vf = sizes["policy"][-1], sizes["value"][-1]

    def forward(self, features: Any) -> Any:
        common = self.shared_net(features)  # type: ignore[operator]
        return self.policy_net(common), self.value_net(common)

    def forward_actor(self, features: Any) -> Any:
        return self.policy_net(self.shared_net(features))  # type: ignore[operator]

    def forward_critic(self, features: Any) -> Any:
        return self.value_net(self.shared_net(features))  # type: ignore[operator]


def shared_layers(patches: Patches) -> None:
    for module in torch_layers, policies:
        patches.replace(module, "MlpExtractor", SharedMlpExtractor)


def _set_defaults(patches: Patches, cls: type, **defaults: Any) -> None:
    function: Any = inspect.unwrap(cls.__init__)  # type: ignore[misc]
    parameters = inspect.signature(function).parameters.values()
    old = [defaults.get(x.name, x.default) for x in parameters if x.default is not x.empty]
    patches.undo.callback(setattr, function, "__defaults__", function.__defaults__)
    function.__defaults__ = tuple(old)


def old_defaults(patches: Patches) -> None:
    _set_defaults(patches, sb3.DQN, learning_starts=50_000)
    for cls in sb3.TD3, sb3.DDPG:
        _set_defaults(patches, cls, batch_size=100, train_freq=(1, "episode"), gradient_steps=-1)


def shared_extractors(patches: Patches) -> None:
    for cls in *sb3.SAC.policy_aliases.values(), *sb3.TD3.policy_aliases.values():
        _set_defaults(patches, cls, share_features_extractor=True)


def delay_from_each_round(patches: Patches) -> None:
    @around(patches, sb3.TD3, "train")
    def train(original: Any, model: Any, *args: Any, **kwargs: Any) -> None:
        earlier, model._n_updates = model._n_updates, -1
        original(model, *args, **kwargs)
        model._n_updates += earlier + 1


def limit_ends_in_buffers(patches: Patches) -> None:
    _set_defaults(patches, buffers.ReplayBuffer, handle_timeout_termination=False)


def limit_ends_in_rollouts(patches: Patches) -> None:
    # A rollout calls this after its callbacks, and before it looks for the mark.
    @around(patches, OnPolicyAlgorithm, "_update_info_buffer")
    def unmark(original: Any, model: Any, infos: Any, *rest: Any) -> None:
        original(model, infos, *rest)
        for info in infos:
            info.pop(TRUNCATED, None)

    patches.replace(
        policies.ActorCriticPolicy, "predict_values", lambda policy, obs: policy(obs)[1]
    )


def reset_counts_a_return(patches: Patches) -> None:
    @around(patches, vec_env.VecNormalize, "reset")
    def reset(original: Any, env: Any) -> Any:
        with mock.patch.object(env, "training", False):
            observations = original(env)
        if env.training:
            env.ret_rms.update(env.returns)
        return observations


def no_seed_unasked(patches: Patches) -> None:
    @around(patches, env_util, "make_vec_env")
    def make(original: Any, *args: Any, **kwargs: Any) -> Any:
        if inspect.signature(original).bind(*args, **kwargs).arguments.get("seed") is not None:
            return original(*args, **kwargs)
        with mock.patch.object(vec_env.VecEnv, "seed"):
            return original(*args, **kwargs)


def noise_for_each_batch(patches: Patches) -> None:
    @around(patches, sb3.PPO, "train")
    def train(original: Any, model: Any) -> None:
        if not model.use_sde:
            return original(model)
        evaluate = model.policy.evaluate_actions

        def with_new_noise(*args: Any) -> Any:
            model.policy.reset_noise(model.batch_size)
            return evaluate(*args)

        with mock.patch.object(model.policy, "evaluate_actions", with_new_noise):
            return original(model)
