import copy

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers import TimeLimit

from gymport.adapters import FlattenDict, check_goal_env
from gymport.common.errors import UsageError

from .rllab.samples import Reach


class PaysExtra(Reach):
    def step(self, action):
        observation, reward, *rest = super().step(action)
        return observation, reward + 0.01, *rest


class ReadsItsState(Reach):
    def compute_reward(self, achieved_goal, desired_goal, info):
        return super().compute_reward(self.at, desired_goal, info)


@pytest.mark.filterwarnings("ignore:.*WARN")
def test_flatten_dict_keeps_order_bounds_and_goals():
    env = copy.deepcopy(FlattenDict(TimeLimit(Reach(), 9), ["observation", "desired_goal"]))
    check_env(env, skip_render_check=True)
    assert env.observation_space.high.tolist() == [9, 9, 9, 9, 1, 1]
    env.reset(seed=0)
    flat, reward, _, _, info = env.step(np.ones(2))
    assert flat.tolist() == [0, 1, 2, 3, *info["desired_goal"]]
    assert env.compute_reward(info["achieved_goal"], info["desired_goal"], info) == reward


def test_flatten_dict_can_be_made_again_from_its_spec():
    env = FlattenDict(gymnasium.make("gymport.envs:GridReach-v0"), ["desired_goal", "observation"])
    assert gymnasium.make(env.spec).observation_space == env.observation_space


@pytest.mark.parametrize("rows", [0, 1, 2, 5])
@pytest.mark.parametrize("one_goal", [False, True])
def test_batches_are_right_even_where_the_envs_own_would_only_look_right(rows, one_goal):
    achieved = np.arange(rows * 2.0).reshape(rows, 2) ** 2
    desired = np.ones(2 if one_goal else (rows, 2))
    rewards = FlattenDict(Reach(), ["observation"]).compute_reward(achieved, desired, None)
    assert rewards.tolist() == (-abs(achieved - 1).sum(axis=1)).tolist()


@pytest.mark.parametrize(
    "keys, message", [("observation", "as a list"), ([], "as a list"), (["goal"], "Unknown")]
)
def test_bad_keys_are_refused(keys, message):
    with pytest.raises(UsageError, match=message):
        FlattenDict(Reach(), keys)


def test_flattening_twice_is_refused():
    with pytest.raises(UsageError, match="flattened already"):
        FlattenDict(FlattenDict(Reach(), ["observation"]), ["observation"])


def test_the_check_tells_sound_goal_envs_from_others():
    check_goal_env(TimeLimit(Reach(), 9))
    check_goal_env(gymnasium.make("gymport.envs:GridReach-v0"))
    with pytest.raises(UsageError, match="Step 1 gave the reward"):
        check_goal_env(PaysExtra())
    with pytest.raises(UsageError, match="not the state"):
        check_goal_env(ReadsItsState())
