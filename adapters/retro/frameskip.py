"""Frame skipping with sticky actions, for any Gymnasium env."""

import copy
import inspect
from typing import Any

import gymnasium
import numpy as np

from gymport.common.arguments import real_number, whole_number

FRAME_SKIP = 4
MAX_SKIP = 100_000


def can_skip_rendering(env: gymnasium.Env) -> bool:
    """Whether `env.step` takes `want_render`.

    Before Gymnasium 1.0 a wrapper shows the flag of the env inside it, but not its argument.
    """
    parameters = inspect.signature(env.step).parameters.values()
    takes_it = any(one.name == "want_render" or one.kind is one.VAR_KEYWORD for one in parameters)
    return takes_it and bool(getattr(env, "supports_want_render", False))


def add_rewards(total: Any, reward: Any) -> Any:
    """The sum so far, player by player if there is a reward for each. `total` starts as 0."""
    if isinstance(reward, (list, tuple)):
        earlier = total if isinstance(total, list) else [total] * len(reward)
        return [old + new for old, new in zip(earlier, reward, strict=True)]
    return total + reward


class PadWrapper(gymnasium.Wrapper):
    """A wrapper that still shows the console's pad, which Gymnasium 1.0 and later would hide."""

    @property
    def buttons(self) -> list[str | None]:
        return self.unwrapped.buttons  # type: ignore[attr-defined]

    @property
    def num_buttons(self) -> int:
        return self.unwrapped.num_buttons  # type: ignore[attr-defined]

    @property
    def players(self) -> int:
        return self.unwrapped.players  # type: ignore[attr-defined]


class StochasticFrameSkip(PadWrapper, gymnasium.utils.RecordConstructorArgs):
    """Holds each action for `n` frames, and sums their rewards.

    With probability `stickprob` the first of those frames still gets the previous action. Zero or
    less turns that off. `reset(seed=)` or `seed()` decides which steps are delayed.
    """

    def __init__(self, env: gymnasium.Env, n: int, stickprob: float) -> None:
        gymnasium.utils.RecordConstructorArgs.__init__(self, n=n, stickprob=stickprob)
        super().__init__(env)
        self.n = whole_number("n, the frames in a step,", n, 1, MAX_SKIP)
        self.stickprob = real_number("stickprob", stickprob, high=1)
        self.supports_want_render = can_skip_rendering(env)
        self.curac: Any = None
        self.rng = np.random.RandomState(None)

    def seed(self, s: int | None) -> None:
        """Seed the delays alone."""
        # RandomState takes 32 bits, and Gymnasium's seeds have no limit.
        too_wide = isinstance(s, (int, np.integer)) and s >= 2**32
        self.rng.seed(np.random.SeedSequence(s).generate_state(4) if too_wide else s)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        start = self.env.reset(seed=seed, options=options)
        if seed is not None:
            self.seed(seed)
        self.curac = None
        return start

    def step(
        self, ac: Any, want_render: bool = True
    ) -> tuple[Any, Any, bool, bool, dict[str, Any]]:
        """Without `want_render`, an env that supports it draws not even the last frame."""
        action = copy.deepcopy(ac)  # The caller may write the next action into the same array.
        delayed = self._draw_delay()
        total: Any = 0
        for frame in range(self.n):
            held = self.curac if delayed and frame == 0 else action
            if self.supports_want_render and (frame < self.n - 1 or not want_render):
                outcome = self.env.step(held, want_render=False)  # type: ignore[call-arg]
            else:
                outcome = self.env.step(held)
            observation, reward, terminated, truncated, info = outcome
            total = add_rewards(total, reward)
            if terminated or truncated:
                break
        self.curac = held
        return observation, total, terminated, truncated, info

    def _draw_delay(self) -> bool:
        return self.curac is not None and self.rng.random_sample() <= self.stickprob
