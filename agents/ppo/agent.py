"""`PPO_Agent`: PPO behind the interface of the original grid script, one episode at a time."""

import os
import warnings
from collections.abc import Mapping
from typing import Any, NamedTuple

import gymnasium
import numpy as np
import torch
from torch import Tensor

from gymport.common.arguments import one_of, whole_number
from gymport.common.errors import UsageError

from ..evaluation import MaskReader, step_limit
from .config import MAX_STEPS, ORIGINAL_NAMES, SETTING_NAMES, PPOConfig
from .config_file import read_config
from .learner import Learner, Rollout
from .networks import Actor
from .policy import TrainedPolicy
from .spaces import flat_row
from .weights import SOLO, build_actor, read_weights, save_policies, stored_policy, write_weights

MODES = ("training", "validation", "testing")
# With these the actor has the original's shape, so weight files pass both ways.
_ORIGINAL_SHAPE = {
    "network_layout": "original",
    "normalize_observations": False,
    "anneal_learning_rate": False,
}


class _Step(NamedTuple):
    observation: np.ndarray
    mask: np.ndarray | None
    choice: np.ndarray
    reward: float
    terminated: bool
    cut: bool
    reached: np.ndarray


class PPO_Agent:
    """Trains and plays on a Gymnasium env, or on one with the original's `reset(mode)`.

    `config` is a dict, or the path of a YAML, TOML or JSON file. Without `seed`, the agent takes
    one from PyTorch's generator, so `torch.manual_seed` repeats a run.
    """

    def __init__(
        self,
        env: Any,
        config: Mapping[str, Any] | str | os.PathLike[str] | None = None,
        device: Any = "cpu",
        seed: int | None = None,
    ) -> None:
        settings = read_config(config) if isinstance(config, str | os.PathLike) else config
        self.config = PPOConfig.from_settings(_ORIGINAL_SHAPE, _own_settings(dict(settings or {})))
        if self.config.memory:
            raise UsageError("PPO_Agent has no memory. Train with gymport.agents.training.train.")
        self.env, self.device = env, device
        self._seed = int(torch.randint(2**31, ())) if seed is None else seed
        self._game = env if isinstance(env, gymnasium.Env) else _OriginalEnv(env, self.config)
        self._read_mask = MaskReader(self._game)
        self._reset_seed: int | None = self._seed
        self._waiting: list[list[_Step]] = []
        self._start_learner()
        self.history: list[dict[str, float]] = []

    @property
    def actor(self) -> Actor:
        return self.learner.actor

    @property
    def critic(self) -> torch.nn.Module:
        return self.learner.critic

    @property
    def policy(self) -> TrainedPolicy:
        return TrainedPolicy(self.actor, self.config.sample_actions)

    def run(self, mode: str, num_episodes: int | None = None) -> list[float]:
        """Play episodes and return the total reward of each. Only "training" learns.

        Training updates after every `num_trajectories` episodes, counted across calls, and adds
        that update's losses to `history`. The other modes take the most likely action.
        """
        config = self.config
        counts = config.num_episodes_train, config.num_episodes_validate, config.num_episodes_test
        default = counts[MODES.index(one_of("mode", mode, MODES))]
        count = default if num_episodes is None else num_episodes
        returns = []
        for episode in range(whole_number("num_episodes", count, 0, MAX_STEPS)):
            steps = self._play(mode)
            returns.append(sum(step.reward for step in steps))
            if mode == "training":
                self._waiting.append(steps)
                if len(self._waiting) == config.num_trajectories:
                    self._learn(remaining=1 - episode / (count or 1))
        return returns

    def get_action(self, state: Tensor) -> tuple[Tensor, Tensor]:
        """A drawn action and its log-probability, for one flat state or a batch."""
        head, outputs = self.actor.head, self.actor(torch.atleast_2d(state))
        choices = head.choose(outputs.detach(), self.learner.rng)
        log_probs = head.score(outputs, choices)[0]
        return (choices, log_probs) if state.ndim > 1 else (choices[0], log_probs[0])

    def get_value(self, state: Tensor) -> Tensor:
        values = self.learner.values(self.actor.features(torch.atleast_2d(state)))
        return values[:, None] if state.ndim > 1 else values

    def save_weights(self, path: str | os.PathLike[str]) -> None:
        """Save the actor: as the original's bare state dict, if it has the original's shape."""
        shape = self.actor.blueprint
        plain = all(name.startswith("model.") for name in self.actor.state_dict())
        if plain and shape["layout"] == "original" and not shape["num_slots"]:
            write_weights(path, self.actor.state_dict())
        else:
            save_policies(path, {SOLO: self.policy})

    def load_weights(self, path: str | os.PathLike[str]) -> None:
        """Load an actor that gymport or the original saved. It keeps the shape that it had."""
        contents = read_weights(path)
        if "format_version" in contents:
            actor = stored_policy(contents, path).actor
        else:
            original = {"layout": "original", "normalize_observations": False, "num_slots": 0}
            actor = build_actor(self.actor.blueprint | original, contents, path)
        if (actor.inputs, actor.head.size) != (self.actor.inputs, self.actor.head.size):
            raise UsageError(
                f"The actor in {path} maps {actor.inputs} values to {actor.head.size}, but this "
                f"env needs {self.actor.inputs} to {self.actor.head.size}."
            )
        shape = actor.blueprint
        if shape.get("memory"):
            raise UsageError(f"The actor in {path} has a memory. Use load_trained_policy for it.")
        if shape != self.actor.blueprint:
            kept = {key: shape[key] for key in ("num_slots", "normalize_observations")}
            kept["slot_blocks"] = shape["slot_blocks"] if shape["num_slots"] else ()
            kept["slot_parts"] = shape.get("slot_parts", 0)
            kept |= {"nn_architecture_actor": shape["layers"], "network_layout": shape["layout"]}
            self.config = PPOConfig.from_settings(vars(self.config), kept)
            self._start_learner()
        self.actor.load_state_dict(actor.state_dict())
        self._waiting.clear()

    def _start_learner(self) -> None:
        spaces = self._game.observation_space, self._game.action_space
        self.learner = Learner(*spaces, self.config, self._seed, self.device)

    def _play(self, mode: str) -> list[_Step]:
        game, training = self._game, mode == "training"
        rng = self.learner.rng if training or self.config.sample_actions else None
        options = {"mode": mode} if isinstance(game, _OriginalEnv) else None
        shown, info = game.reset(seed=self._reset_seed, options=options)
        observation, self._reset_seed = flat_row(game.observation_space, shown), None
        limit = max(step_limit(game), self.config.num_steps_trajectory)
        steps: list[_Step] = []
        while not steps or not (steps[-1].terminated or steps[-1].cut):
            allowed = self._read_mask(info)
            masks = None if allowed is None else np.array([allowed], bool)
            choices = self.actor.choose(observation[None], masks, rng)
            shown, reward, ended, truncated, info = game.step(self.actor.head.decode(choices)[0])
            reached = flat_row(game.observation_space, shown)
            if len(steps) + 1 == limit and not (ended or truncated):
                warnings.warn(
                    f"An episode was cut at {limit:,} steps. Give the env a time limit, or raise "
                    "num_steps_trajectory.",
                    stacklevel=2,
                )
                truncated = True
            cut = not ended and bool(truncated)
            steps.append(_Step(observation, masks, choices, float(reward), ended, cut, reached))
            observation = reached
        return steps

    def _learn(self, remaining: float) -> None:
        """The waiting episodes end to end, as the rollout of a single env."""
        steps = [step for episode in self._waiting for step in episode]
        self._waiting.clear()
        columns = zip(*steps, strict=True)
        observations, masks, choices, rewards, terminated, cut, reached = map(np.array, columns)
        rollout = Rollout(
            observations[:, None],
            None if steps[0].mask is None else masks,
            choices,
            rewards[:, None],
            terminated.astype(bool)[:, None],
            cut[:, None],
            reached[cut],
        )
        self.history.append(self.learner.learn(rollout, remaining))


class _OriginalEnv(gymnasium.Env):
    """An env whose `step` gives (reward, observation, done), for `num_steps_trajectory` steps."""

    def __init__(self, env: Any, config: PPOConfig) -> None:
        if config.state_size is None or config.num_actions is None:
            raise UsageError(
                "For an env that is not a Gymnasium env, give state_size and num_actions in the "
                "config. If it is an old gym or rllab env, pass to_gymnasium(env)."
            )
        self.observation_space = gymnasium.spaces.Box(-np.inf, np.inf, (config.state_size,))
        self.action_space = gymnasium.spaces.Discrete(config.num_actions)
        self._env, self._config, self._elapsed = env, config, 0

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        self._elapsed = 0
        observation = self._env.reset(options["mode"])
        if np.size(observation) != self._config.state_size:
            raise UsageError(
                f"state_size is {self._config.state_size}, but the env's is {np.size(observation)}."
            )
        return observation, {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        reward, observation, done = self._env.step(int(action))
        self._elapsed += 1
        # The grid says `done` when its time is up, which is a truncation.
        limit = min(self._config.num_steps_trajectory, getattr(self._env, "episode_steps", np.inf))
        out_of_time = self._elapsed >= limit
        return observation, reward, bool(done) and not out_of_time, out_of_time, {}


def _own_settings(settings: dict[str, Any]) -> dict[str, Any]:
    """A script's config often holds its other settings too. With no key missing, none is a typo."""
    foreign = [name for name in settings if name not in SETTING_NAMES]
    if not foreign or not settings.keys() >= set(ORIGINAL_NAMES):
        return settings
    warnings.warn(f"PPO_Agent does not use these config keys: {foreign}", stacklevel=3)
    return {name: value for name, value in settings.items() if name not in foreign}
