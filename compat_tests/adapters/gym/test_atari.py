import json
import pickle
import runpy
import sys

import gymnasium
import numpy as np
import pytest

from compat_tests.adapters.gym.helpers import standing_in
from compat_tests.support import DATA, framework
from gymport.adapters.gym import make_gymnasium, seeding

ale_py = framework("ale_py")
PROBES = runpy.run_path(str(DATA / "simulators" / "atari_probes.py"))["PROBES"]
RECORDED = json.loads((DATA / "simulators" / "atari.json").read_text())


@pytest.mark.parametrize("release", RECORDED)
@pytest.mark.parametrize("name", PROBES)
def test_the_frames_are_those_of_the_real_release(name, release):
    if name == "preprocessed":
        framework("cv2")
    with standing_in(release=release) as gym:
        assert PROBES[name](gym) == RECORDED[release][name]


def test_atari_py_drives_the_emulator_as_it_did():
    with standing_in(release="0.19.0"):
        import atari_py

        assert "pong" in atari_py.list_games()
        ale = atari_py.ALEInterface()
        ale.setInt(b"random_seed", np.int64(1))
        ale.loadROM(atari_py.get_game_path("pong").encode())
        shapes = ale.getScreenDims(), ale.getScreenGrayscale().shape, ale.getScreen().shape
        assert shapes == ((160, 210), (210, 160, 1), (33600,))
        assert ale.getMinimalActionSet().tolist() == [0, 1, 3, 4, 11, 12]
        state, memory = ale.encodeState(ale.cloneSystemState()), np.zeros(128, np.uint8)
        runs = []
        for _ in range(2):
            ale.restoreSystemState(ale.decodeState(state))
            ale.act(ale.getMinimalActionSet()[0])
            runs.append(ale.getRAM(memory).tolist())
        assert runs[0] == runs[1] == memory.tolist() != [0] * 128


def test_an_installed_atari_py_brings_its_own_roms(tmp_path, monkeypatch):
    (tmp_path / "atari_py.py").write_text(
        "from gymport.adapters.gym.standin import emulator\n"
        "ALEInterface, list_games = emulator.ALEInterface, lambda: ['pong']\n"
        "get_game_path = lambda game: emulator.get_game_path('boxing')\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    with standing_in(release="0.15.4") as gym:
        counts = [gym.make(f"{game}-v4").action_space.n for game in ("Pong", "Breakout")]
    del sys.modules["atari_py"]
    assert counts == [18, 4]


def test_frames_equal_those_of_ale_pys_own_env(gym):
    ours = gym.make("BreakoutDeterministic-v4")
    theirs = gymnasium.make("ALE/Breakout-v5", repeat_action_probability=0.0)
    ours.reset(), theirs.reset()
    assert ours.get_action_meanings() == theirs.unwrapped.get_action_meanings()
    for step in range(150):
        frame, reward, done, info = ours.step(np.array([[step % 4]]))
        expected = theirs.step(step % 4)
        assert (frame == expected[0]).all()
        assert (reward, done, info["ale.lives"]) == (*expected[1:3], expected[4]["lives"])
    assert info["ale.lives"] == ours.ale.lives() < 5
    assert isinstance(ours.unwrapped, gym.envs.atari.atari_env.AtariEnv)


def test_a_plain_id_draws_its_frame_skip_from_gyms_stream(gym):
    env = gym.make("Pong-ram-v0")
    env.seed(7)
    assert env.reset().shape == (128,)
    frames = [env.step(0)[3]["episode_frame_number"] for _ in range(20)]
    assert frames == list(seeding.classic_random(7).randint(2, 5, 20).cumsum())
    assert env.ale.getFloat("repeat_action_probability") == 0.25


@pytest.mark.parametrize(
    "env_id, skip, limit",
    [("SpaceInvadersDeterministic-v4", 3, 100_000), ("Pong-ramNoFrameskip-v4", 1, 400_000)],
)
def test_an_id_has_its_skip_and_limit_under_gymnasium_too(env_id, skip, limit):
    env = pickle.loads(pickle.dumps(make_gymnasium(env_id)))
    env.reset(seed=0)
    assert (env.step(0)[4]["episode_frame_number"], env.spec.max_episode_steps) == (skip, limit)


def test_a_full_state_repeats_the_sticky_actions(gym):
    env = gym.make("Pong-ramNoFrameskip-v0").unwrapped
    env.reset()
    state = pickle.loads(pickle.dumps(env.clone_full_state()))
    runs = []
    for _ in range(2):
        for _ in range(20):  # The emulator's state leaves out the action that may stick next.
            env.step(0)
        env.restore_full_state(state)
        runs.append([env.step(2 + step % 2)[0] for step in range(100)])
    np.testing.assert_array_equal(*runs)
