import pickle

import numpy as np
import pytest
from gymnasium.wrappers import TimeLimit

from gymport.adapters import to_gymnasium, to_rllab
from gymport.adapters.rllab import Box, Dict, FlattenDictWrapper, GoalEnv, normalize, rollout
from gymport.common.errors import UsageError

from .samples import Reach, Steady


@pytest.mark.parametrize("wrap", [GoalEnv, to_rllab])
def test_rewards_can_be_computed_again(wrap):
    env = wrap(TimeLimit(Reach(), 9))
    assert isinstance(env.observation_space, Dict)
    env.reset()
    seen, reward, _, info = env.step(np.ones(2))
    assert env.compute_reward(seen["achieved_goal"], seen["desired_goal"], info) == reward
    assert env.compute_reward(np.ones((3, 2)), np.zeros((3, 2)), [{}] * 3).tolist() == [-2] * 3
    assert to_gymnasium(normalize(env)).unwrapped.compute_reward([1, 1], [0, 0], {}) == -2


def test_goal_env_spec():
    env = GoalEnv(Reach())
    assert env.goal_env_spec().observation_space == Box(-np.inf, np.inf, (6,))
    assert env.goal_env_spec(["achieved_goal"]).observation_space.shape == (2,)
    assert env.goal_env_spec().action_space == env.action_space


def test_flattening_keeps_the_order_given_and_the_goals():
    env = pickle.loads(pickle.dumps(FlattenDictWrapper(Reach(), ["observation", "desired_goal"])))
    assert env.reset().tolist() == [0, 1, 2, 3, *env.dict_observation["desired_goal"]]
    assert env.spec.observation_space == env.goal_env_spec().observation_space
    path = rollout(env, Steady(np.ones(2)), 4)
    infos = path["env_infos"]
    assert path["observations"].shape == (4, 6)
    again = env.compute_reward(infos["achieved_goal"], infos["desired_goal"], infos)
    assert again.tolist() == path["rewards"].tolist()


def test_a_dict_observation_is_flat_in_a_path():
    env = GoalEnv("GridReach-v0")
    assert rollout(env, Steady(0), 2)["observations"].shape[1] == 29


def test_mistakes_are_named():
    with pytest.raises(UsageError, match="needs a Dict observation space"):
        GoalEnv("CartPole-v1").reset()
    with pytest.raises(UsageError, match="Did you mean 'desired_goal'"):
        FlattenDictWrapper(Reach(), ["desired_gaol"])
    flat = FlattenDictWrapper(Reach(), ["observation"])
    with pytest.raises(UsageError, match="flattened already"):
        flat.observation(flat.reset())
    with pytest.raises(UsageError, match="flattened already"):
        FlattenDictWrapper(flat, ["observation"])
