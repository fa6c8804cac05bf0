import gymnasium
import pytest

from compat_tests.envs.grid.support import DOWN, STAY, UP, collect, rewards, staged
from gymport.agents.scripted.grid import POLICIES
from gymport.common.errors import UsageError
from gymport.envs.grid.observations import OBSERVATIONS

greedy = POLICIES["greedy"]


def play(env, seed):
    policy, (observation, _) = greedy(env), env.reset(seed=seed)
    earned, ended = [], False
    while not ended:
        observation, reward, terminated, truncated, _ = env.step(policy(observation))
        earned.append(reward)
        ended = terminated or truncated
    return earned


@pytest.mark.parametrize("variant", range(3))
def test_greedy_plays_alike_on_every_observation(variant):
    first, *others = (play(collect(variant=variant, observation=kind), 0) for kind in OBSERVATIONS)
    assert others == [first, first]
    assert sum(first) > 150


@pytest.mark.parametrize(
    ("items", "wait", "action"),
    [
        ([(1, 0, 0), (1, 2, 2)], 1, UP),  # Both are two cells away, but one is behind a wall.
        ([(1, 2, 2)], 12, DOWN),
        ([(1, 2, 2)], 13, STAY),
    ],
)
def test_greedy_goes_for_the_nearest_item_that_it_can_reach(tmp_path, items, wait, action):
    env = staged(tmp_path, items, 2)
    rewards(env, *[STAY] * wait)
    assert greedy(env)(env.observe()) == action


def test_greedy_reaches_every_goal_within_the_longest_path():
    env = gymnasium.make("GridReach-v0")
    for seed in range(40):
        earned = play(env, seed)
        assert earned[-1] == 0 and len(earned) <= 14


def test_greedy_refuses_another_env():
    with pytest.raises(UsageError, match="GridCollect or GridReach"):
        greedy(gymnasium.make("CartPole-v1"))
