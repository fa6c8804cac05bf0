"""Measuring any policy on any Gymnasium env."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import gymnasium
import numpy as np
from tqdm import tqdm

from gymport.common.arguments import whole_number
from gymport.common.briefing import Briefing
from gymport.common.errors import UsageError
from gymport.common.policy import Player, Policy

from .statistics import mean_interval

__all__ = ["Evaluation", "evaluate"]

MAX_EPISODES = 10_000_000
# For an env without a time limit, in which a policy could walk in circles for ever.
DEFAULT_MAX_STEPS = 10_000


class MaskReader:
    """Finds the allowed actions, in the env's `action_masks()` or else in `info["action_mask"]`."""

    def __init__(self, env: Any) -> None:
        # Gymnasium 1.0 stopped forwarding attributes through wrappers, and 0.29 warns of it.
        while not hasattr(type(env), "action_masks") and isinstance(env, gymnasium.Wrapper):
            if "action_masks" in vars(env):
                break
            env = env.env
        self._method: Callable[[], Any] | None = getattr(env, "action_masks", None)

    def __call__(self, info: Mapping[str, Any]) -> Any:
        return info.get("action_mask") if self._method is None else self._method()


def win_of(info: Mapping[str, Any]) -> Any:
    """Whether the episode was won, or None if the env does not say."""
    return info.get("win", info.get("is_success"))


def step_limit(env: gymnasium.Env) -> int:
    """The most steps that an episode is given."""
    return getattr(env.spec, "max_episode_steps", None) or DEFAULT_MAX_STEPS


@dataclass(frozen=True)
class Evaluation:
    """One entry for each episode. `wins` is None for an env that reports none."""

    returns: list[float]
    lengths: list[int]
    wins: list[bool] | None
    stopped_episodes: int

    def summary(self) -> dict[str, Any]:
        """Means with their 95% intervals: Student's for the return, Wilson's for the win rate."""
        count, mean = len(self.returns), float(np.mean(self.returns))
        margin = mean_interval(self.returns)[1] if count > 1 else None
        summary = {
            "episodes": count,
            "mean_return": mean,
            "return_interval": None if margin is None else [mean - margin, mean + margin],
            "mean_length": float(np.mean(self.lengths)),
            "stopped_episodes": self.stopped_episodes,
        }
        if self.wins is None:
            return summary
        from scipy.stats import binomtest

        interval = binomtest(sum(self.wins), count).proportion_ci(method="wilson")
        rate = {"win_rate": sum(self.wins) / count, "win_rate_interval": list(map(float, interval))}
        return summary | rate


def evaluate(
    env: gymnasium.Env,
    policy: Policy,
    episodes: int = 100,
    seed: int = 0,
    options: Mapping[str, Any] | None = None,
    max_steps: int | None = None,
    progress: bool = False,
) -> Evaluation:
    """Play `episodes` episodes, passing `options` to each reset.

    Only the first reset is seeded, so an env that reads a data set goes through it in order. An
    episode still running after `max_steps` is stopped, and counts with the return that it has.
    """
    whole_number("episodes", episodes, 1, MAX_EPISODES)
    limit = step_limit(env) if max_steps is None else whole_number("max_steps", max_steps, 1, 2**62)
    player, read_mask = Player(policy, Briefing.of(env)), MaskReader(env)
    returns, lengths, wins, stopped = [], [], [], 0
    for episode in tqdm(range(episodes), unit="episode", disable=None if progress else True):
        observation, info = env.reset(
            seed=None if episode else seed, options=dict(options) if options else None
        )
        player.reset(seed + episode)
        total, length, ended = 0.0, 0, False
        reward: Any = 0.0
        while not ended and length < limit:
            action = player.act(observation, read_mask(info), info, reward)
            observation, reward, terminated, truncated, info = env.step(action)
            total += np.asarray(reward).item()
            length += 1
            ended = terminated or truncated
        if not np.isfinite(total):
            raise UsageError(f"The env's rewards in episode {episode + 1} add up to {total}.")
        returns.append(total)
        lengths.append(length)
        wins.append(win_of(info))
        stopped += not ended
    has_wins = any(win is not None for win in wins)
    return Evaluation(returns, lengths, list(map(bool, wins)) if has_wins else None, stopped)
