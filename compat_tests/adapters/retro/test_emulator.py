import gzip
import json
import pickle
import zipfile

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces

from gymport.adapters import to_gym
from gymport.adapters.retro import (
    ButtonDiscretizer,
    StochasticFrameSkip,
    get_button_names,
    make_retro,
)
from gymport.adapters.retro.games import Game
from gymport.adapters.retro.pipeline.assembly import Pipeline
from gymport.adapters.retro.pipeline.stages import EmulatorSkip
from gymport.common.errors import UsageError

from .games import (
    AIRSTRIKER,
    COOP,
    GENESIS,
    airstriker_id,
    pad,
    random_pads,
    script_args,
    stable_retro,
)

retro = stable_retro()


def run(env, actions):
    """Everything that these actions give. The env is closed afterwards, to free the emulator."""
    with env:
        env.reset()
        return [env.step(action) for action in actions]


def stock(**settings):
    return retro.make(airstriker_id(), render_mode="rgb_array", **settings)


@pytest.mark.parametrize("game", [AIRSTRIKER, f"{AIRSTRIKER}-v0"])
def test_either_spelling_opens_a_retro_env(game):
    with make_retro(game=game, state="Level1", num_players=1) as env:
        assert isinstance(env.unwrapped, retro.RetroEnv)
        assert (env.buttons, env.num_buttons, env.players) == (GENESIS, 12, 1)
        assert env.metadata["render_fps"] == 60
        assert np.array_equal(env.reset()[0], env.render())


@pytest.mark.parametrize("kind", ["ALL", "FILTERED", "DISCRETE", "MULTI_DISCRETE"])
def test_each_kind_of_action_plays_as_in_stable_retro(kind):
    settings = {"use_restricted_actions": retro.Actions[kind], "obs_type": retro.Observations.RAM}
    env = stock(**settings)
    env.action_space.seed(0)
    actions = [env.action_space.sample() for _ in range(40)]
    meanings = [env.get_action_meaning(action) for action in actions]
    expected = run(env, actions)
    ours = make_retro(game=AIRSTRIKER, **settings)
    assert [ours.get_action_meaning(action) for action in actions] == meanings
    np.testing.assert_equal(run(ours, actions), expected)


@pytest.mark.parametrize("kind", ["IMAGE", "RAM"])
def test_img_ram_and_fractions_on_buttons_are_as_in_stable_retro(kind):
    actions = np.random.default_rng(0).uniform(-0.9, 1.9, (30, 12))

    def trace(env):
        with env:
            seen = [(env.img, env.ram)]
            env.reset()
            for action in actions:
                env.step(action)
                seen.append((env.img if kind == "IMAGE" else env.ram, env.get_screen()))
            return seen, [env.get_action_meaning(action.tolist()) for action in actions]

    settings = {"obs_type": retro.Observations[kind]}
    np.testing.assert_equal(
        trace(make_retro(game=AIRSTRIKER, render_mode=None, **settings)), trace(stock(**settings))
    )


def test_a_second_emulator_has_the_attributes_that_scripts_set_and_call(opened, tmp_path):
    first, second = (opened(make_retro(game=AIRSTRIKER)) for _ in range(2))
    first.reset()
    for action in random_pads(30):
        first.step(action)
    first.initial_state = second.initial_state = first.em.get_state()
    second.auto_record(str(tmp_path))
    assert np.array_equal(first.reset()[0], second.reset()[0])
    assert np.array_equal(first.img, second.img)
    second.set_value("score", 70)
    assert second.step(pad())[1] == 70
    second.stop_record()
    assert len(list(tmp_path.glob("*.bk2"))) == 1


@pytest.mark.parametrize("copies", [1, 2], ids=["here", "in a worker"])
def test_a_movie_that_cannot_be_written_is_an_error(opened, tmp_path, copies):
    env = [opened(make_retro(game=AIRSTRIKER, record=tmp_path / "gone")) for _ in range(copies)][-1]
    env.reset()
    (tmp_path / "gone").rmdir()
    with pytest.raises(OSError, match=r"Cannot write .*gone.*bk2"):
        env.stop_record()


@pytest.mark.parametrize("api", ["0.21", "0.26"])
def test_whatever_promises_want_render_takes_it(opened, api):
    console = opened(make_retro(game=AIRSTRIKER))
    skip = StochasticFrameSkip(console, 2, 0)
    for env in console, skip:
        env.reset()
        assert env.supports_want_render and env.step(pad(), want_render=False)[0] is None
        assert not hasattr(to_gym(env, api), "supports_want_render")
    assert ButtonDiscretizer(skip, ["B"]).step(0, want_render=False)[0] is None


@pytest.mark.parametrize(("frame_skip", "stickprob"), [(1, 0.5), (4, 0.5), (3, 0)])
def test_the_pipelines_quick_skip_equals_the_plain_one(coop, frame_skip, stickprob):
    game = Game.find(COOP, None, 2, {}).replace(max_episode_steps=41)

    def trace(wrapper):
        stages = "MlpPolicy", frame_skip, stickprob, 4, False, None, None, wrapper
        with Pipeline(game, *stages).build() as env:
            steps = [env.reset(seed=0)]
            for turn, action in enumerate(random_pads(60, 24)):
                env.unwrapped.data.set_value(f"score{turn % 2 + 1}", turn)
                steps.append((*env.step(action), env.unwrapped.get_ram()))
                if steps[-1][4].get("episode", {}).pop("t", None):
                    env.reset()
            return isinstance(env.env, EmulatorSkip), steps

    (is_quick, quick), (also_quick, plain) = trace(None), trace(gymnasium.Wrapper)
    assert is_quick and not also_quick
    np.testing.assert_equal(quick, plain)
    assert any(step[3] for step in quick[1:]) and any(step[1][1] for step in quick[1:])


def test_max_episode_steps_is_honoured():
    steps = run(make_retro(game=AIRSTRIKER, max_episode_steps=3), random_pads(3))
    assert [step[2:4] for step in steps] == [(False, False), (False, False), (False, True)]
    with make_retro(game=AIRSTRIKER) as env:
        assert env.max_episode_steps == 4500


def test_two_emulators_run_at_once_and_buttons_need_none(opened):
    envs = opened(gymnasium.vector.SyncVectorEnv([lambda: make_retro(game=AIRSTRIKER)] * 2))
    assert get_button_names(script_args()) == GENESIS
    envs.reset(seed=0)
    for action in random_pads(30):
        screens = envs.step(np.array([action, action]))[0]
        assert np.array_equal(*screens)
    for _ in range(30):
        screens = envs.step(np.array([pad("LEFT"), pad("RIGHT")]))[0]
    assert not np.array_equal(*screens)
    with pytest.raises(AttributeError, match="another emulator was open"):
        _ = envs.envs[1].em


def test_a_restored_state_or_a_pickle_replays_exactly(opened):
    env = opened(make_retro(game=AIRSTRIKER))
    env.reset()
    screen = [env.step(action)[0] for action in random_pads(20)][-1]
    state, twin = env.get_state(), opened(pickle.loads(pickle.dumps(env)))
    actions = random_pads(330, seed=1)

    def replay(console):
        steps = [console.step(action, want_render=False)[1:] for action in actions]
        return steps, console.screen().tobytes()

    expected = replay(env)
    assert any(step[0] for step in expected[0])
    assert np.array_equal(env.set_state(state), screen)
    assert replay(env) == expected
    assert replay(twin) == expected


def test_closing_writes_the_movie(tmp_path):
    actions = [pad("B"), pad("LEFT"), pad("LEFT", "UP")]
    run(make_retro(game=AIRSTRIKER, record=str(tmp_path / "ours")), actions)
    env = stock(record=str(tmp_path))
    run(env, actions)
    env.stop_record()
    (ours,), (theirs,) = (tmp_path / "ours").glob("*.bk2"), tmp_path.glob("*.bk2")
    logs = [zipfile.Path(movie, "Input Log.txt").read_text() for movie in (ours, theirs)]
    assert logs[0] == logs[1]


def test_what_is_missing_comes_with_what_to_do():
    with pytest.raises(FileNotFoundError, match=r"python -m \w*retro.import"):
        make_retro(game="SonicTheHedgehog-Genesis")
    with pytest.raises(UsageError, match="Did you mean 'Airstriker-Genesis'"):
        make_retro(game="Airstrikr-Genesis")
    with pytest.raises(UsageError, match="Its states: Level1"):
        make_retro(game=AIRSTRIKER, state="Level9")
    with pytest.raises(UsageError, match="Its scenarios: scenario"):
        make_retro(game=AIRSTRIKER, scenario="contest")
    with pytest.raises(UsageError, match="has no file variables"):
        make_retro(game=AIRSTRIKER, info="variables")
    with pytest.raises(UsageError, match="use_restricted_actions must be one of"):
        make_retro(game=AIRSTRIKER, use_restricted_actions="ALL")
    with pytest.raises(UsageError, match="num_players"):
        make_retro(game=AIRSTRIKER, players=2)


@pytest.mark.parametrize("content", [b"not gzip", gzip.compress(b"not a state")], ids=["1", "2"])
def test_a_bad_state_file_is_refused_and_frees_the_emulator(tmp_path, content):
    (tmp_path / "bad.state").write_bytes(content)
    with pytest.raises(UsageError, match="is damaged"):
        make_retro(game=AIRSTRIKER, state=tmp_path / "bad.state")
    with make_retro(game=AIRSTRIKER) as env:
        assert isinstance(env, retro.RetroEnv)


def test_a_scalar_or_one_players_action_names_the_space():
    with make_retro(game=AIRSTRIKER, num_players=2) as env:
        env.reset()
        for action in (3, pad("B")):
            with pytest.raises(UsageError, match=r"MultiBinary\(24\)"):
                env.step(action)


def test_multi_discrete_works_for_two_players():
    kind = retro.Actions.MULTI_DISCRETE
    with make_retro(game=AIRSTRIKER, num_players=2, use_restricted_actions=kind) as env:
        assert env.get_action_meaning([1, 0, 0, 0, 2, 1]) == [["UP"], ["B", "RIGHT"]]


@pytest.mark.parametrize(
    "make", [stock, lambda: make_retro(game=AIRSTRIKER)], ids=["stock", "ours"]
)
def test_the_discretizer_maps_by_name_and_refuses_what_would_not_be_pressed(make):
    with make() as game:
        env = ButtonDiscretizer(game, [[], ["RIGHT", "B"], "LEFT + A"])
        assert env.action_space == spaces.Discrete(3)
        meanings = [game.get_action_meaning(env.action(index)) for index in range(3)]
        assert meanings == [[], ["B", "RIGHT"], ["A", "LEFT"]]
        for action in (3, -1, [1], 0.5):
            with pytest.raises(UsageError, match=r"Discrete\(3\)"):
                env.step(action)
        for combo in (["START"], ["A", "C"], ["LEFT", "RIGHT"]):
            with pytest.raises(UsageError, match="would ignore"):
                ButtonDiscretizer(game, [combo])
        for combo in (["JUMP"], [0, 1, 0]):
            with pytest.raises(UsageError, match="Unknown button"):
                ButtonDiscretizer(game, [combo])


def test_the_discretizer_gives_each_player_one_action():
    with make_retro(
        game=AIRSTRIKER, num_players=2, use_restricted_actions=retro.Actions.ALL
    ) as game:
        env = ButtonDiscretizer(game, ["START", "A+C"])
        assert env.action_space == spaces.MultiDiscrete([2, 2])
        assert game.get_action_meaning(env.action([1, 0])) == [["A", "C"], ["START"]]


SCORE = {"variables": {"score": {"reward": 0.1, "penalty": 0.3}}}
SCENARIOS = {
    "deltas": {
        "reward": SCORE,
        "done": {
            "nodes": {"hit": {"variables": {"lives": {"measurement": "delta", "op": "negative"}}}}
        },
    },
    "standing still pays": {
        "reward": {"variables": {"lives": {"measurement": "absolute", "reward": 0.5}}},
        "done": {"variables": {"score": {"measurement": "delta", "op": "zero"}}},
    },
    "time": {"reward": {**SCORE, "time": {"penalty": 0.01}}},
    "script": {"reward": {"script": "lua:every_fifth"}, "scripts": ["script.lua"]},
    "unknown key": {"reward": SCORE, "added in a later version": 1},
}


@pytest.mark.parametrize("name", SCENARIOS)
def test_every_scenario_gives_the_emulators_own_rewards(tmp_path, name):
    lua = "n = 0\nfunction every_fifth() n = n + 1; return n % 5 == 0 and 1 or 0 end"
    (tmp_path / "script.lua").write_text(lua)
    path = tmp_path / "scenario.json"
    path.write_text(json.dumps(SCENARIOS[name]))
    pokes = {5: ("score", 70), 6: ("score", 20), 12: ("lives", 1), 20: ("score", 0)}

    def trace(env):
        steps = []
        with env:
            for _ in range(2):
                env.reset()
                for frame in range(25):
                    if frame in pokes:
                        env.data.set_value(*pokes[frame])
                    steps.append((env.step(pad())[1:], env.data.total_reward()))
        return steps

    expected = trace(stock(scenario=str(path)))
    ours = make_retro(game=AIRSTRIKER, scenario=str(path))
    assert (ours.data.watched is not None) == (name in ("deltas", "standing still pays"))
    assert trace(ours) == expected
    assert any(step[0] for step, _ in expected)


def test_a_scenario_with_a_repeated_key_is_left_to_the_emulator(tmp_path):
    path = tmp_path / "scenario.json"
    path.write_text(f'{{"reward": {json.dumps(SCORE)}, "reward": {{}}}}')
    with make_retro(game=AIRSTRIKER, scenario=path) as env:
        assert env.data.watched is None


def test_a_game_without_variables_gives_an_mlp_its_ram(tmp_path):
    for name, text in (("data", '{"info": {}}'), ("scenario", "{}")):
        (tmp_path / f"{name}.json").write_text(text)
    with make_retro(
        game=AIRSTRIKER, info=tmp_path / "data.json", scenario=tmp_path / "scenario.json"
    ) as env:
        env.reset()
        assert np.array_equal(env.vector(), env.get_ram())


def test_a_scenario_that_is_loaded_later_takes_effect(tmp_path):
    path = tmp_path / "scenario.json"
    path.write_text(json.dumps({"reward": {"time": {"reward": 2}}}))
    with make_retro(game=AIRSTRIKER) as env:
        env.reset()
        assert [env.step(pad())[1] for _ in range(3)] == [0, 0, 0]
        env.data.load(None, str(path))
        assert env.step(pad())[1] == 2


def test_a_closed_emulator_says_so():
    env = make_retro(game=AIRSTRIKER)
    env.close()
    with pytest.raises(UsageError, match="closed"):
        env.reset()
