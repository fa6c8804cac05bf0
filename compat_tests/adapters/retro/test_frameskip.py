import gymnasium
import numpy as np
import pytest
from gymnasium import spaces

from gymport.adapters.retro import StochasticFrameSkip, to_retro
from gymport.common.errors import UsageError

from .games import Counter


def frames_of(steps, stickprob=0.25, n=4, seed=0):
    """The action of each frame, one row a step, when step i is given action i."""
    env = StochasticFrameSkip(Counter(), n, stickprob)
    env.reset(seed=seed)
    for step in range(steps):
        env.step(step)
    return np.reshape(env.unwrapped.actions, (steps, n))


def test_only_the_first_frame_of_a_later_step_is_delayed():
    assert frames_of(3, stickprob=1).tolist() == [[0, 0, 0, 0], [0, 1, 1, 1], [1, 2, 2, 2]]


def test_with_one_frame_a_delayed_action_is_never_played():
    assert frames_of(3, stickprob=1, n=1).tolist() == [[0], [0], [0]]


@pytest.mark.parametrize("stickprob", [-1, 0, 0.25, 0.6])
def test_the_share_of_delayed_actions_is_stickprob(stickprob):
    frames = frames_of(4000, stickprob, n=2)
    tolerance = 0.025 if stickprob > 0 else 0
    share = np.mean(frames[:, 0] != frames[:, 1])
    assert share == pytest.approx(max(stickprob, 0), abs=tolerance)


@pytest.mark.parametrize("seed", [0, 2**40])
def test_the_seed_of_reset_decides_the_delays(seed):
    assert np.array_equal(frames_of(100, seed=seed), frames_of(100, seed=seed))
    assert not np.array_equal(frames_of(100, seed=seed), frames_of(100, seed=seed + 1))


def test_seed_draws_one_legacy_random_number_a_step():
    env = StochasticFrameSkip(Counter(), 2, 0.5)
    env.seed(7)
    env.reset()
    for step in range(51):
        env.step(step)
    first, second = np.reshape(env.unwrapped.actions, (-1, 2))[1:].T
    assert np.array_equal(first != second, np.random.RandomState(7).rand(50) <= 0.5)


def test_the_delays_leave_the_envs_own_random_numbers_alone():
    plain, skipped = Counter(), StochasticFrameSkip(Counter(), 1, 0.5)
    plain.reset(seed=3)
    skipped.reset(seed=3)
    assert [plain.step(0)[0][1] for _ in range(9)] == [skipped.step(0)[0][1] for _ in range(9)]


def test_no_action_is_held_over_a_reset():
    env = StochasticFrameSkip(Counter(), 2, 1)
    for action in (1, 2):
        env.reset()
        env.step(action)
    assert env.unwrapped.actions == [1, 1, 2, 2]


@pytest.mark.parametrize("flag", ["terminated", "truncated"])
def test_the_skip_stops_at_either_flag(flag):
    env = StochasticFrameSkip(Counter(length=6, flag=flag), 4, 0)
    env.reset()
    env.step(0)
    _, reward, terminated, truncated, info = env.step(0)
    assert (reward, info["steps"]) == (2, 6)
    assert (terminated, truncated) == (flag == "terminated", flag == "truncated")


def test_reusing_an_action_array_leaves_stickiness_on():
    env = StochasticFrameSkip(Counter(spaces.MultiBinary(1)), 2, 1)
    env.reset()
    action = np.array([0])
    env.step(action)
    action[0] = 1
    env.step(action)
    assert env.unwrapped.actions == [[0], [0], [0], [1]]


@pytest.mark.parametrize("kind", [list, tuple, np.array])
def test_rewards_are_summed_for_each_player(kind):
    env = StochasticFrameSkip(Counter(reward=kind([1.0, -2.0])), 4, 0)
    env.reset()
    assert [list(env.step(0)[1]) for _ in range(2)] == [[4, -8]] * 2


def test_only_the_last_frame_is_drawn_even_if_the_episode_ends_early():
    game = Counter(length=6)
    env = StochasticFrameSkip(to_retro(game), 4, 0)
    env.reset()
    screens = [env.step([0, 0, 0])[0] for _ in range(2)]
    assert game.renders == 3
    assert screens[1].shape == (20, 30, 3)
    assert (screens[1] == game.shade).all()


def test_want_render_is_not_sent_to_a_wrapper_that_cannot_take_it():
    env = StochasticFrameSkip(gymnasium.wrappers.TimeLimit(to_retro(Counter()), 9), 4, 0)
    env.reset()
    assert env.step([0, 0, 0])[1] == 4
    assert (env.buttons[0], env.num_buttons, env.players) == ("ACTION_0", 3, 1)


@pytest.mark.parametrize(("n", "stickprob"), [(0, 0.25), (2.5, 0.25), (4, 25), (4, float("nan"))])
def test_bad_arguments_are_refused(n, stickprob):
    with pytest.raises(UsageError, match="must be"):
        StochasticFrameSkip(Counter(), n, stickprob)
