"""Small rules of the gym bridge and the stand-in, whose breach would change results silently."""

import gymnasium
import numpy as np
import pytest
from gymnasium.wrappers import TimeLimit

from gymport.adapters import FlattenDict
from gymport.adapters.gym.limits import TRUNCATED, CutShort
from gymport.adapters.gym.outgoing import as_gym
from gymport.adapters.gym.spaces import to_gymnasium_space

from ..rllab.samples import Reach


def test_the_mark_of_a_limit_can_be_changed_outside_gym_make(gym):
    env = as_gym(TimeLimit(Reach(), 1), "0.21")
    env.reset()
    info = env.step(np.ones(2))[3]
    assert info[TRUNCATED] is True
    info[TRUNCATED] = False
    assert info[TRUNCATED] is False


def test_an_info_that_was_cut_short_ignores_only_the_first_write_of_its_mark():
    info = CutShort({TRUNCATED: True, "lives": 3})
    info["lives"] = 2
    info[TRUNCATED] = False
    assert info == {TRUNCATED: True, "lives": 2}
    info[TRUNCATED] = False
    assert info[TRUNCATED] is False


def test_a_batch_of_goals_is_not_split_up_for_an_env_that_takes_batches():
    class Batched(Reach):
        calls = 0

        def compute_reward(self, achieved_goal, desired_goal, info):
            self.calls += 1
            return -abs(achieved_goal - desired_goal).sum(axis=-1)

    env, achieved = Batched(), np.arange(200.0).reshape(100, 2)
    rewards = FlattenDict(env, ["observation"]).compute_reward(achieved, np.zeros((100, 2)), None)
    assert rewards.tolist() == (-achieved.sum(axis=1)).tolist()
    assert env.calls < 20


@pytest.mark.parametrize("start", [-1, 0, 5])
def test_a_discrete_space_keeps_its_start(gym26, start):
    space = to_gymnasium_space(gym26.spaces.Discrete(3, start=start))
    assert type(space) is gymnasium.spaces.Discrete
    assert (space.n, space.start) == (3, start)


def test_rescale_action_maps_its_bounds_onto_the_envs(gym):
    env = gym.wrappers.RescaleAction(gym.make("Pendulum-v1"), -1, 3)
    torques = [env.action(np.float32([action])).item() for action in (-1, 0, 1, 3)]
    assert torques == [-2, -1, 0, 2]
