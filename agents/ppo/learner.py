"""The PPO update: advantages by GAE, then epochs of clipped steps over minibatches."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from torch import Tensor

from gymport.common.errors import UsageError

from .config import PPOConfig
from .networks import Actor, Critic, actor_blueprint
from .optimizers import make_optimizer

MAX_BATCH_VALUES = 500_000_000
LOSSES = ("actor_loss", "critic_loss", "entropy", "approx_kl", "clip_fraction")
# Rows in one pass without gradients: few enough to stay in the processor's cache.
_CHUNK = 1024


@dataclass
class Rollout:
    """Arrays indexed by step, then env.

    A step is `cut` when its episode could have gone on but the next row does not continue it: at a
    truncation, and at the end of the rollout. `cut_observations` holds what each such step led to.
    """

    observations: np.ndarray
    masks: np.ndarray | None
    choices: np.ndarray
    rewards: np.ndarray
    terminated: np.ndarray
    cut: np.ndarray
    cut_observations: np.ndarray


def estimate_advantages(
    rollout: Rollout, values: np.ndarray, cut_values: np.ndarray, gamma: float, lam: float
) -> np.ndarray:
    """Generalised advantage estimates. Only a termination makes the future worth nothing."""
    next_values = np.roll(values, -1, axis=0)
    next_values[rollout.cut] = cut_values
    next_values[rollout.terminated] = 0
    advantages = (rollout.rewards + gamma * next_values - values).astype(np.float32)
    carried = gamma * lam * ~(rollout.cut | rollout.terminated)
    for step in reversed(range(len(values) - 1)):
        advantages[step] += carried[step] * advantages[step + 1]
    return advantages


class Learner:
    """An actor, a critic and their optimiser."""

    def __init__(
        self,
        observation_space: spaces.Space,
        action_space: spaces.Space,
        config: PPOConfig,
        seed: int,
        device: Any = "cpu",
    ) -> None:
        self.config, self.device = config, _usable_device(device)
        self._shared = config.share_network and config.num_slots > 0
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            self.actor = Actor(actor_blueprint(observation_space, action_space, config))
            self.critic = Critic(self.actor, config.nn_architecture_critic, self._shared)
        self._check_sizes()
        self.networks = self.actor.to(self.device), self.critic.to(self.device)
        self.optimizer = make_optimizer(config.optimizer, self.networks)
        self.rng = np.random.default_rng(seed)
        self.updates = 0
        self._bfloat16 = config.mixed_precision and _has_bfloat16(self.device)

    def choose(self, observations: np.ndarray, masks: np.ndarray | None) -> np.ndarray:
        with self._precision():
            return self.actor.choose(observations, masks, self.rng)

    def learn(self, rollout: Rollout, remaining: float = 1.0) -> dict[str, float]:
        """Update both networks. `remaining` is the share of the run that is still to come."""
        config = self.config
        batch = self._prepare(rollout)
        rates = config.learning_rate_actor, config.learning_rate_critic
        for group, rate in zip(self.optimizer.param_groups, rates, strict=True):
            group["lr"] = rate * (remaining if config.anneal_learning_rate else 1)
        entropy_coef = config.entropy_coef_after(self.updates)

        losses = []
        for _ in range(config.num_epochs):
            order = self._tensor(self._steps_to_learn_from(batch))
            for rows in order.tensor_split(min(config.num_minibatches, len(order))):
                minibatch = {name: column.index_select(0, rows) for name, column in batch.items()}
                losses.append(self._descend(entropy_coef, **minibatch))
        self.updates += 1
        means = torch.stack(losses).mean(0)
        if not means.isfinite().all():
            raise UsageError("Training diverged: a loss is not finite. Lower the learning rates.")
        return dict(zip(LOSSES, means.tolist(), strict=True)) | {"entropy_coef": entropy_coef}

    def values(self, features: Tensor) -> Tensor:
        """What the critic expects after each row of the actor's features."""
        return self.critic(self.actor.model.with_summary(features)[1] if self._shared else features)

    def state_dict(self) -> dict[str, Any]:
        """What training needs beside the actor."""
        critic, optimizer = self.critic.state_dict(), self.optimizer.state_dict()
        return {"critic": critic, "optimizer": optimizer, "updates": self.updates}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.critic.load_state_dict(state["critic"])
        self.optimizer.load_state_dict(state["optimizer"])
        self.updates = state["updates"]

    @torch.no_grad()
    def _prepare(self, rollout: Rollout) -> dict[str, Tensor]:
        """The rollout as columns with one row for each step, named as `_descend` takes them."""
        actor, critic, config = self.actor, self.critic, self.config
        observations = self._tensor(rollout.observations).flatten(0, 1)
        if not (observations.sum().isfinite() and np.isfinite(rollout.rewards).all()):
            raise UsageError("The env gave an observation or a reward that is NaN or infinite.")
        if actor.moments is not None:
            actor.moments.include(observations)
        batch = {
            "features": actor.features(observations).to(self._feature_type()),
            "choices": self._tensor(rollout.choices).flatten(0, 1),
        }
        if rollout.masks is not None:
            batch["masks"] = self._tensor(rollout.masks).flatten(0, 1)

        # Scored here, not while acting, so that every ratio starts at 1 under the new moments.
        batch["old_log_probs"], values = self._in_chunks(self._scores, *batch.values()).unbind(1)
        values = values.reshape(rollout.rewards.shape)
        cut_values = self._in_chunks(
            self.values, actor.features(self._tensor(rollout.cut_observations))
        )
        advantages = estimate_advantages(
            rollout, values.cpu().numpy(), cut_values.cpu().numpy(), config.gamma, config.lam
        )
        gains = self._tensor(advantages).flatten()
        returns = gains + values.flatten()
        critic.moments.include(returns)
        batch["targets"] = critic.moments(returns)
        batch["advantages"] = (gains - gains.mean()) / (gains.std(correction=0) + 1e-8)
        if config.update_share < 1:
            # Surprises teach most. The weights undo the preference, so the gradient is unbiased.
            surprise = batch["advantages"].abs()
            priority = surprise + 0.7 * surprise.mean() + 1e-8
            batch["weights"] = priority.mean() / priority
        return batch

    def _steps_to_learn_from(self, batch: dict[str, Tensor]) -> np.ndarray:
        count = len(batch["advantages"])
        if "weights" not in batch:
            return self.rng.permutation(count)
        chances = 1 / batch["weights"].cpu().numpy().astype(float)
        drawn = math.ceil(self.config.update_share * count)
        return self.rng.choice(count, drawn, p=chances / chances.sum())

    def _descend(
        self,
        entropy_coef: float,
        features: Tensor,
        choices: Tensor,
        old_log_probs: Tensor,
        targets: Tensor,
        advantages: Tensor,
        masks: Tensor | None = None,
        weights: Tensor | float = 1.0,
    ) -> Tensor:
        """One gradient step. Returns the figures that `LOSSES` names."""
        config = self.config
        with self._precision():
            outputs, values = self._forward(features, masks)
        log_probs, entropies = self.actor.head.score(outputs, choices)
        log_ratio = log_probs - old_log_probs
        ratio = log_ratio.exp()
        clipped = ratio.clamp(1 - config.clip_ratio, 1 + config.clip_ratio)
        actor_loss = -(weights * torch.minimum(ratio * advantages, clipped * advantages)).mean()
        critic_loss = (weights * (values - targets).square()).mean()
        entropy = (weights * entropies).mean()

        self.optimizer.zero_grad()
        (actor_loss + config.value_coef * critic_loss - entropy_coef * entropy).backward()
        for group in self.optimizer.param_groups:
            torch.nn.utils.clip_grad_norm_(group["params"], config.max_grad_norm, foreach=True)
        self.optimizer.step()
        with torch.no_grad():
            drift = (ratio - 1 - log_ratio).mean(), (ratio != clipped).float().mean()
            return torch.stack([actor_loss, critic_loss, entropy, *drift])

    def _forward(self, features: Tensor, masks: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """The actor's outputs, and the critic's values in standard units."""
        if not self._shared:
            return self.actor.outputs(features, masks), self.critic.standard_values(features)
        outputs, summary = self.actor.model.with_summary(features)
        return self.actor.masked(outputs, masks), self.critic.standard_values(summary)

    def _scores(self, features: Tensor, choices: Tensor, masks: Tensor | None = None) -> Tensor:
        """Two columns: the log-probability of each choice, and the value before it."""
        outputs, values = self._forward(features, masks)
        log_probs = self.actor.head.score(outputs, choices)[0]
        return torch.stack([log_probs, self.critic.restored(values)], 1)

    def _in_chunks(self, function: Callable[..., Tensor], *columns: Tensor) -> Tensor:
        chunks = zip(*(column.split(_CHUNK) for column in columns), strict=True)
        with self._precision():
            return torch.cat([function(*chunk) for chunk in chunks])

    def _precision(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self._bfloat16)

    def _feature_type(self) -> torch.dtype:
        return torch.bfloat16 if self._bfloat16 else torch.float32

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.as_tensor(array, device=self.device)

    def _check_sizes(self) -> None:
        config, inputs, outputs = self.config, self.actor.inputs, self.actor.head.size
        for name, actual in ("state_size", inputs), ("num_actions", outputs):
            if getattr(config, name) not in (None, actual):
                raise UsageError(
                    f"{name} is {getattr(config, name)}, but the env's is {actual}. "
                    "Correct it or leave it out."
                )
        if config.batch_size * (self.actor.width + outputs) > MAX_BATCH_VALUES:
            raise UsageError(
                f"A batch of {config.batch_size:,} steps would hold more than {MAX_BATCH_VALUES:,} "
                "values. Lower num_trajectories or num_steps_trajectory."
            )


def _usable_device(name: Any) -> torch.device:
    try:
        return torch.zeros(1, device=name).device
    except (RuntimeError, AssertionError) as error:
        raise UsageError(f"PyTorch cannot use the device {name!r}: {error}") from error


def _has_bfloat16(device: torch.device) -> bool:
    """Without support in hardware, bfloat16 is far slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
    return device.type == "cpu" and bool(capabilities.get("avx512_bf16"))
