import gymnasium
import numpy as np
import pytest

import gymport.envs  # noqa: F401
from gymport.common.errors import UsageError

WALLS = {(0, 1), (1, 1), (2, 1), (1, 3), (2, 3), (3, 3), (4, 3)}


def test_rewards_and_endings_follow_the_goal_functions():
    env = gymnasium.make("GridReach-v0")
    goals, rng = env.unwrapped, np.random.default_rng(0)
    env.reset(seed=0)
    endings, steps = set(), 0
    for action in rng.integers(5, size=1000):
        observation, reward, terminated, truncated, info = env.step(action)
        steps += 1
        pair = observation["achieved_goal"], observation["desired_goal"]
        assert reward == goals.compute_reward(*pair, info) == (0 if terminated else -1)
        assert terminated == goals.compute_terminated(*pair, info) == info["is_success"]
        assert truncated == (steps == 50)
        assert divmod(observation["observation"].argmax(), 5) == tuple(pair[0])
        assert tuple(pair[0]) not in WALLS
        if terminated or truncated:
            endings.add(terminated)
            steps = 0
            env.reset()
    assert endings == {True, False}


def test_start_and_goal_differ_and_cover_the_floor():
    env = gymnasium.make("GridReach-v0")
    starts = [env.reset(seed=seed)[0] for seed in range(200)]
    assert all((start["achieved_goal"] != start["desired_goal"]).any() for start in starts)
    for key in "achieved_goal", "desired_goal":
        assert {tuple(start[key]) for start in starts} == set(np.ndindex(5, 5)) - WALLS


def test_goal_functions_take_batches():
    env = gymnasium.make("GridReach-v0").unwrapped
    achieved, desired = [[[0, 0], [2, 4], [2, 2]]], [[[0, 0], [2, 2], [2, 2]]]
    assert env.compute_reward(achieved, desired, [{}] * 3).tolist() == [[0, -1, 0]]
    assert env.compute_truncated(achieved, desired, None).tolist() == [[False] * 3]
    with pytest.raises(UsageError, match="pairs"):
        env.compute_reward(np.zeros(25), np.zeros(25), {})
