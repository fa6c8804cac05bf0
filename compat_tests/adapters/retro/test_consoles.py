"""An env of one's own on a real console's pad."""

import copy
import gzip
import json
import pickle

import gymnasium
import numpy as np
import pytest
from PIL import Image

from compat_tests.support import DATA
from gymport.adapters import legacy_imports, to_retro
from gymport.adapters.imports import restore_imports
from gymport.adapters.retro import make_retro
from gymport.common.errors import UsageError

from .games import airstriker_id, stable_retro

retro = stable_retro()


class Echo(gymnasium.Env):
    """It cannot draw. Its reward is the action that it got."""

    observation_space = gymnasium.spaces.Box(0, 255, (4, 6, 3), np.uint8)
    lives = 3

    def __init__(self, meanings=("NOOP", "LEFT", "RIGHT"), count=None):
        self.action_space = gymnasium.spaces.Discrete(count or len(meanings))
        self.get_action_meanings = lambda: meanings

    def reset(self, *, seed=None, options=None):
        return np.arange(72, dtype=np.uint8).reshape(4, 6, 3), {}

    def step(self, action):
        return self.reset()[0], action, False, False, {}


def action_for(console, *held):
    console.reset()
    return console.step([name in held for name in console.buttons])[1]


@pytest.mark.parametrize("kind", list(retro.Actions))
def test_it_takes_and_reads_actions_as_a_real_genesis_does(kind, opened):
    real = opened(make_retro(game=airstriker_id(), use_restricted_actions=kind))
    ours = to_retro(Echo(), console="genesis", use_restricted_actions=kind, screen_size="console")
    assert (ours.buttons, ours.button_combos) == (real.buttons, real.button_combos)
    assert (ours.action_space, ours.observation_space) == (
        real.action_space,
        real.observation_space,
    )
    real.action_space.seed(0)
    for action in (real.action_space.sample() for _ in range(200)):
        assert ours.get_action_meaning(action) == real.get_action_meaning(action)


@pytest.mark.parametrize(
    ("meanings", "held", "expected"),
    [
        (["NOOP", "LEFT", "RIGHT"], ["RIGHT", "B"], 2),
        (["NOOP", "LEFT", "RIGHT"], ["LEFT", "RIGHT"], 0),
        (["stay", "move left", "MoveRight"], ["RIGHT", "B"], 2),
        (["NOOP", "FIRE", "RIGHT", "RIGHTFIRE", "UPRIGHT"], ["RIGHT", "B"], 3),
        (["NOOP", "FIRE", "RIGHT", "RIGHTFIRE", "UPRIGHT"], ["RIGHT", "UP"], 4),
        (["NOOP", "EAST", "dig"], ["B"], 2),
        (["NOOP", "START", "A+C"], ["A", "C"], 2),
        (["NOOP", "START", "A+C"], ["START"], 1),
        (["one", "other"], ["RIGHT"], 1),
        ({0: "wait", 2: "right", 1: "left"}, ["RIGHT"], 2),
        ({"right": 1, "wait": 0}, ["RIGHT"], 1),
    ],
)
def test_an_action_lies_on_the_buttons_that_it_names(meanings, held, expected):
    assert action_for(to_retro(Echo(meanings), console="Genesis"), *held) == expected


def test_the_user_chooses_the_console_and_the_mapping():
    console = to_retro(Echo(), console="Nes", mapping={"left": "a", "RIGHT": ["UP", "B"]})
    assert console.num_buttons == 9 and console.buttons[1] is None
    assert [action_for(console, *x) for x in (["A"], ["B", "UP"], ["UP"], ["LEFT"])] == [1, 2, 0, 0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"console": "Genisis"}, "Did you mean 'Genesis'"),
        ({"console": "Nes", "mapping": {"LEFT": "Z"}}, "Unknown button 'Z'"),
        ({"console": "Nes", "mapping": {"DIG": "A"}}, "Unknown action 'DIG'"),
        ({"console": "Nes", "mapping": {"LEFT": "A", "RIGHT": "A"}}, "the same buttons"),
        ({"mapping": {"LEFT": "A"}}, "needs a console"),
        ({"screen_size": "console"}, "with a console"),
        ({"info": {"x": "1 +"}}, "no Python expression"),
        ({"info": {"x": "column"}}, "It can use: observation, reward, env, score"),
    ],
)
def test_a_mistake_is_named(options, message):
    with pytest.raises(UsageError, match=message):
        to_retro(Echo(), **options)


def test_actions_beyond_the_pad_are_named_or_keep_their_own_pad(capsys):
    assert to_retro(Echo(None, 30), console="auto").num_buttons == 30
    assert to_retro(Echo(None, 7), console="Nes").num_buttons == 9
    assert "no button left for ACTION_6" in capsys.readouterr().err


def test_its_observation_is_its_screen_or_its_ram():
    own = Echo().reset()[0]
    assert np.array_equal(to_retro(Echo()).reset()[0], own)
    assert np.array_equal(to_retro(Echo(), screen_size=(12, 8)).reset()[0][::2, ::2], own)
    ram = to_retro(Echo(), obs_type=retro.Observations.RAM)
    assert ram.reset()[0].tolist() == list(range(72)) and ram.observation_space.shape == (72,)


def test_info_gets_constants_expressions_and_functions():
    keys = {"level": 1, "lives": "env.lives - reward", "x": lambda seen: seen["score"] * 10}
    console = to_retro(Echo(), info=keys)
    console.reset()
    assert console.step([0, 1])[4] == {"score": 2, "level": 1, "lives": 1, "x": 20}
    assert console.data.lookup_value("x") == 20


def test_any_state_is_its_start_and_a_movie_is_a_gif(tmp_path):
    console = make_retro(game=Echo, state="GreenHillZone.Act1", record=tmp_path)
    console.reset()
    console.step([1, 0])
    assert copy.deepcopy(console).statename == "GreenHillZone.Act1"
    console.close()
    assert Image.open(tmp_path / "Echo-000000.gif").size == (6, 4)


def test_three_games_get_the_rules_of_gym_retro():
    def rules(game, name="scenario.json"):
        with open(retro.data.get_file_path(game, name)) as file:
            return json.load(file)

    legacy_imports(pins={"gym-retro": "0.8.0"})
    try:
        assert rules("SuperMarioBros3-Nes")["reward"]["variables"] == {"score": {"reward": 10.0}}
        assert "wins" in rules("MortalKombatII-Genesis")["reward"]["variables"]
        assert rules("MortalKombatII-Genesis", "metadata.json")["default_state"].endswith("VsJax")
        turtles = rules("TeenageMutantNinjaTurtlesIITheArcadeGame-Nes")
        assert list(turtles["reward"]["variables"]) == ["score"]
    finally:
        restore_imports()


def test_a_console_that_release_0_3_pickled_plays_on():
    console = pickle.loads(gzip.decompress((DATA / "pickles-0.3" / "console.pkl.gz").read_bytes()))
    screen, reward, *_ = console.step([name == "RIGHT" for name in console.buttons])
    assert (screen.shape, reward) == ((448, 384, 3), -1)
