import copy
import itertools
import subprocess
import sys
import threading

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.utils import EzPickle

from compat_tests.support import ROOT, framework
from gymport.adapters import to_gym
from gymport.adapters.retro import ButtonDiscretizer, is_retro_game, make_retro, to_retro
from gymport.common.errors import UsageError
from gymport.envs.registry import core_ids

from .games import Counter

BOX = spaces.Box(np.float32([-2, 1, -np.inf]), np.float32([2, 3, np.inf]))


def actions_of(console, *presses):
    console.reset(seed=0)
    for names in presses:
        console.step([name in names for name in console.buttons])
    return console.game.actions


def test_it_needs_no_optional_framework():
    script = """
import sys, gymnasium
loaded_by_gymnasium = set(sys.modules)
from compat_tests.adapters.retro.games import Counter
from gymport.adapters.retro import StochasticFrameSkip, is_retro_game, to_retro
env = StochasticFrameSkip(to_retro(Counter()), 4, 0.25)
env.reset(), env.step([0, 1, 0]), is_retro_game("Airstriker-Genesis")
heavy = "retro stable_retro stable_baselines3 torch pygame cv2 pettingzoo numba".split()
print([name for name in heavy if name in sys.modules.keys() - loaded_by_gymnasium])
"""
    output = subprocess.check_output([sys.executable, "-c", script], text=True, cwd=ROOT)
    assert output == "[]\n"


@pytest.mark.parametrize(
    "space",
    [spaces.Discrete(3, start=-1), spaces.MultiDiscrete([2, 3]), spaces.MultiBinary([2, 2]), BOX],
    ids=str,
)
def test_every_combination_of_buttons_gives_a_valid_action(space):
    console = to_retro(Counter(space))
    console.reset(seed=0)
    assert console.action_space == spaces.MultiBinary(console.num_buttons)
    assert console.unwrapped is console
    for buttons in itertools.product([0, 1], repeat=console.num_buttons):
        screen, *_, info = console.step(buttons)
        assert screen in console.observation_space
        assert np.array(console.game.actions[-1], space.dtype) in space
    assert info == {"steps": 2**console.num_buttons, "score": 2**console.num_buttons}


def test_buttons_take_the_envs_names_and_none_means_its_noop():
    game = Counter()
    game.get_action_meanings = lambda: ["LEFT", "NOOP", "FIRE"]
    console = to_retro(game)
    assert (console.buttons, console.keys) == (["LEFT", "FIRE"], ["LEFT", "1"])
    assert actions_of(console, [], ["LEFT"], ["FIRE"], ["LEFT", "FIRE"]) == [1, 0, 2, 0]


def test_buttons_and_noop_can_be_given():
    assert actions_of(to_retro(Counter(), buttons=["A", "B"], noop=2), [], ["B"]) == [2, 1]
    with pytest.raises(UsageError, match="3 different names"):
        to_retro(Counter(), buttons=["A", "B"])
    for noop in (3, 0.5, "up"):
        with pytest.raises(UsageError, match="noop must be"):
            to_retro(Counter(), noop=noop)


def test_a_box_has_two_buttons_an_axis_that_cancel_out():
    presses = [], ["AXIS_0_LOW", "AXIS_1_HIGH", "AXIS_2_HIGH"], ["AXIS_0_LOW", "AXIS_0_HIGH"]
    assert actions_of(to_retro(Counter(BOX)), *presses) == [[0, 1, 0], [-2, 3, 1], [0, 1, 0]]


@pytest.mark.parametrize("env_id", core_ids())
def test_a_core_env_keeps_its_trajectory(env_id):
    console = ButtonDiscretizer(
        console := make_retro(game=env_id), [[], *([name] for name in console.buttons)]
    )
    plain = gymnasium.make(env_id, render_mode="rgb_array")
    pad = console.unwrapped.pads[0]
    plain.reset(seed=5)
    assert np.array_equal(console.reset(seed=5)[0], plain.render())
    for choice in np.random.default_rng(0).integers(console.action_space.n, size=4):
        screen, *outcome, _ = console.step(choice)
        action = pad.buttons[choice - 1].value if choice else int(pad.rest)
        assert outcome == list(plain.step(action)[1:4])
        assert np.array_equal(screen, plain.render())
        if any(outcome[1:]):
            break


def test_building_a_console_does_not_reset_the_env():
    assert to_retro(Counter()).game.resets == 0


class RestartsWhenPickled(Counter, EzPickle):
    def __init__(self):
        Counter.__init__(self)
        EzPickle.__init__(self)


@pytest.mark.parametrize(
    "game", [Counter, RestartsWhenPickled, "Platoon-v6", "CartPole-v1", "FrozenLake8x8-v1"]
)
def test_a_restored_state_or_a_copy_replays_exactly(game):
    if game in ("CartPole-v1", "FrozenLake8x8-v1"):
        framework("pygame")
    console = make_retro(game=game, max_episode_steps=4)
    console.reset(seed=1)
    idle = np.zeros(console.num_buttons)
    screen = console.step(idle)[0]
    state, twin = console.get_state(), copy.deepcopy(console)
    expected = [console.step(idle) for _ in range(3)]
    assert [step[3] for step in expected] == [False, False, True]
    for _ in range(2):
        assert np.array_equal(console.set_state(state), screen)
        np.testing.assert_equal([console.step(idle) for _ in range(3)], expected)
    np.testing.assert_equal([twin.step(idle) for _ in range(3)], expected)


def test_an_env_that_does_not_pickle_plays_but_cannot_be_saved():
    game = Counter()
    game.lock = threading.Lock()
    console = to_retro(game)
    assert actions_of(console, ["ACTION_2"]) == [2]
    with pytest.raises(UsageError, match="does not pickle"):
        console.get_state()


def test_the_state_of_another_game_is_refused():
    other = make_retro(game="Platoon-v6")
    other.reset()
    with pytest.raises(UsageError, match="no state of Counter"):
        to_retro(Counter()).set_state(other.get_state())


@pytest.mark.parametrize(
    "action", [1, [1], [[0, 0, 1]], [0, 2, 0], [0, np.nan, 0], ["0", "1", "0"], "abc", None]
)
def test_a_bad_action_names_the_space_and_moves_nothing(action):
    console = to_retro(Counter())
    with pytest.raises(ResetNeeded):
        console.step([0, 0, 0])
    console.reset()
    for given in (action, np.array(action)):
        with pytest.raises(UsageError, match=r"outside MultiBinary\(3\)"):
            console.step(given)
    assert console.game.actions == []


def test_copying_an_env_leaves_its_class_alone():
    reward = 1.0

    class Tuned(Counter):
        def step(self, action):
            self.reward = reward
            return super().step(action)

    console = to_retro(Tuned())
    console.reset()
    console.set_state(console.get_state())
    reward = 5.0
    assert console.step([0, 0, 0])[1] == 5


def test_an_old_gym_env_goes_on_a_gamepad_as_it_is():
    old = to_gym(Counter())
    old.seed(0)
    console = to_retro(old)
    assert console.reset()[0].shape == (20, 30, 3)
    assert console.step([0, 0, 1])[1] == 1


def test_what_cannot_be_a_console_is_refused():
    with pytest.raises(UsageError, match='render_mode="rgb_array"'):
        to_retro(Counter(render_mode="ansi"))
    with pytest.raises(UsageError, match="discrete or box"):
        to_retro(Counter(spaces.Text(3)))
    with pytest.raises(UsageError, match="limit is 4,096"):
        to_retro(Counter(spaces.Discrete(10**12)))
    with pytest.raises(UsageError, match="Make the env first"):
        to_retro("Platoon-v6")
    with pytest.raises(UsageError, match="num_players=1"):
        make_retro(game=Counter, num_players=2)
    with pytest.raises(UsageError, match="Platoon-v6"):
        make_retro(game="Platon-v6")


def test_the_discretizer_refuses_buttons_that_the_gamepad_would_drop():
    with pytest.raises(UsageError, match=r"ignore all or part of ACTION_1\+ACTION_2"):
        ButtonDiscretizer(to_retro(Counter()), ["ACTION_1+ACTION_2"])
    with pytest.raises(UsageError, match="to_retro"):
        ButtonDiscretizer(Counter(), [[]])


def test_retro_games_are_told_by_their_console():
    assert all(map(is_retro_game, ["Airstriker-Genesis", "Airstriker-Genesis-v0", "Joust-Nes"]))
    assert not any(map(is_retro_game, ["Platoon-v6", "CartPole-v1", "my-Nes.py:Env", "Nothing"]))


def test_a_game_or_seat_made_without_a_render_mode_draws_all_the_same():
    framework("pettingzoo")
    from gymport.adapters.pettingzoo import platoon, seat

    for make in platoon.parallel_env, lambda **mode: seat("Platoon-v6", "attacker", **mode):
        plain, drawing = to_retro(make()), to_retro(make(render_mode="rgb_array"))
        assert np.array_equal(plain.reset(seed=0)[0], drawing.reset(seed=0)[0])
