"""`seat` in games unlike the platoon: more players, comings and goings, and composite masks."""

import numpy as np
import pytest
from gymnasium import spaces

from compat_tests.support import framework
from gymport.common.errors import UsageError

pettingzoo = framework("pettingzoo")

from pettingzoo.utils.conversions import parallel_to_aec_wrapper  # noqa: E402

from gymport.adapters.pettingzoo import seat  # noqa: E402
from gymport.adapters.pettingzoo.eras import INFOS_ON_REQUEST  # noqa: E402

both_forms = pytest.mark.parametrize("form", [lambda game: game, parallel_to_aec_wrapper])


class Shifts(pettingzoo.ParallelEnv):
    """Each agent is there from the first to the last step of its shift, and earns the time."""

    metadata, render_mode = {"name": "shifts"}, None

    def __init__(self, space=None, mask=None, **shifts):
        self.shifts, self.possible_agents = shifts, list(shifts)
        self.space, self.mask = space or spaces.Discrete(2), mask

    def observation_space(self, agent):
        return spaces.Discrete(9)

    def action_space(self, agent):
        return self.space

    def reset(self, seed=None, options=None, return_info=not INFOS_ON_REQUEST):
        self.time, self.moves = 0, []
        self.agents = [agent for agent, (first, _) in self.shifts.items() if first == 0]
        observations = dict.fromkeys(self.agents, 0)
        return (observations, self.infos_of(self.agents)) if return_info else observations

    def step(self, actions):
        self.moves.append(actions)
        self.time += 1
        here = [one for one, (first, last) in self.shifts.items() if first <= self.time <= last]
        ended = {agent: self.time == self.shifts[agent][1] for agent in here}
        self.agents = [agent for agent in here if not ended[agent]]
        times = dict.fromkeys(here, self.time)
        return times, dict(times), ended, dict.fromkeys(here, False), self.infos_of(here)

    def infos_of(self, agents):
        return {one: {} if self.mask is None else {"action_mask": self.mask} for one in agents}


def rewards_of(env):
    env.reset(seed=0)
    rewards, over = [], False
    while not over:
        _, reward, over, _, _ = env.step(env.action_space.sample())
        rewards.append(reward)
    return rewards


@both_forms
def test_an_agent_that_joins_late_keeps_what_it_earned_before_its_first_move(form):
    env = seat(form(Shifts(early=(0, 5), late=(2, 5))), "late")
    assert env.reset()[0] == 2
    assert rewards_of(env) == [2 + 3, 4, 5]


@both_forms
@pytest.mark.parametrize(("agent", "rewards"), [("brief", [1, 2]), ("long", [1, 2, 3, 4])])
def test_agents_may_leave_early(form, agent, rewards):
    env = seat(form(Shifts(brief=(0, 2), long=(0, 4), late=(1, 3))), agent)
    assert rewards_of(env) == rewards_of(env) == rewards


def test_an_agent_that_is_dropped_without_a_word_has_ended():
    class Dropping(Shifts):
        def step(self, actions):
            outcome = super().step(actions)
            return [{one: part[one] for one in self.agents} for part in outcome]

    assert rewards_of(seat(Dropping(brief=(0, 2), long=(0, 4)), "brief")) == [1, 0]


@both_forms
def test_an_agent_that_never_comes_is_named(form):
    with pytest.raises(UsageError, match="'late' has no first move"):
        seat(form(Shifts(early=(0, 2), late=(5, 6))), "late").reset()


def test_a_game_need_not_list_its_agents():
    game = Shifts(first=(0, 3), second=(1, 3))
    del game.possible_agents
    assert rewards_of(seat(game, "first", lambda observation: 1)) == [1, 2, 3]
    assert game.moves[-1]["second"] == 1


def test_two_opponents_do_not_share_a_memory():
    class Counter:
        calls = 0

        def __call__(self, observation):
            self.calls += 1
            return self.calls

    game = Shifts(spaces.Discrete(9), a=(0, 3), b=(0, 3), c=(0, 3))
    rewards_of(seat(game, "a", Counter()))
    assert [(moves["b"], moves["c"]) for moves in game.moves] == [(1, 1), (2, 2), (3, 3)]


@both_forms
def test_an_opponent_may_ask_for_its_reward(form):
    heard = []
    env = seat(
        form(Shifts(a=(0, 3), b=(0, 3))), "a", lambda seen, reward: heard.append(reward) or 0
    )
    rewards_of(env)
    assert heard == [0, 1, 2]


LAST, FIRST = np.int8([0, 0, 1]), np.int8([1, 0])
PARTS = {"a": spaces.Discrete(3), "b": spaces.Discrete(2)}


@pytest.mark.parametrize(
    ("space", "mask", "only", "flat"),
    [
        (spaces.Discrete(3, start=-1), [False, False, True], 1, [0, 0, 1]),
        (spaces.MultiDiscrete([3, 2]), (LAST, FIRST), [2, 0], [0, 0, 1, 1, 0]),
        (spaces.MultiDiscrete([3, 2]), np.float32([0, 0, 1, 1, 0]), [2, 0], [0, 0, 1, 1, 0]),
        (spaces.MultiDiscrete([[3], [2]]), ((LAST,), (FIRST,)), [[2], [0]], [0, 0, 1, 1, 0]),
        (spaces.MultiBinary(2), np.int8([1, 0]), [1, 0], [0, 1, 1, 0]),
        (spaces.MultiBinary(2), [0, 1, 1, 0], [1, 0], [0, 1, 1, 0]),
        (spaces.Tuple(PARTS.values()), (LAST, FIRST), (2, 0), [0, 0, 1, 1, 0]),
        (spaces.Dict(PARTS), {"b": FIRST, "a": LAST}, {"a": 2, "b": 0}, [0, 0, 1, 1, 0]),
        (spaces.Dict(PARTS), [0, 0, 1, 1, 0], {"a": 2, "b": 0}, [0, 0, 1, 1, 0]),
    ],
)
def test_every_kind_of_mask_binds_the_opponent_and_comes_out_flat(space, mask, only, flat):
    game = Shifts(space, mask, me=(0, 8), other=(0, 8))
    env = seat(game, "me")
    rewards_of(env)
    for moves in game.moves:
        np.testing.assert_equal(moves["other"], only)
    assert env.action_masks().tolist() == flat
