"""A game as the Retro Contest of 2018 served it: sticky steps of four frames, 4,500 at most."""

from typing import Any

import gym
import numpy as np
import retro


class StochasticFrameSkip(gym.Wrapper):
    def __init__(self, env: Any, n: int, stickprob: float) -> None:
        super().__init__(env)
        self.n, self.stickprob = n, stickprob
        self.curac: Any = None
        self.rng = np.random.RandomState()

    def reset(self, **kwargs: Any) -> Any:
        self.curac = None
        return self.env.reset(**kwargs)

    def step(self, ac: Any) -> tuple[Any, Any, bool, dict[str, Any]]:
        delayed = self.curac is not None and self.rng.rand() <= self.stickprob
        total = 0
        for frame in range(self.n):
            if frame or not delayed:
                self.curac = ac
            observation, reward, done, info = self.env.step(self.curac)
            total += reward
            if done:
                break
        return observation, total, done, info


def contest_env(
    game: str, state: Any = retro.State.DEFAULT, discrete_actions: bool = False, bk2dir: Any = None
) -> Any:
    actions = retro.Actions.DISCRETE if discrete_actions else retro.Actions.FILTERED
    has_own = "contest" in retro.data.list_scenarios(game)
    env = retro.make(
        game,
        state,
        scenario="contest" if has_own else None,
        use_restricted_actions=actions,
        record=bk2dir or False,
    )
    return gym.wrappers.TimeLimit(StochasticFrameSkip(env, 4, 0.25), max_episode_steps=4500)
