"""The stand-in against what each real release gave, on both sides of every change."""

import json
import pickle
import runpy
import sys

import gymnasium
import pytest

from compat_tests.adapters.gym.helpers import close_to, sides, standing_in
from compat_tests.support import DATA, framework
from gymport.adapters.gym.standin import spaces
from gymport.adapters.rllab import GymEnv
from gymport.common import notices

SCRIPT = runpy.run_path(str(DATA / "gym" / "probes.py"))
RECORDED = json.loads((DATA / "gym" / "releases.json").read_text())


@pytest.mark.parametrize("name", SCRIPT["PROBES"])
def test_each_release_gives_its_own_results(name):
    if name.startswith(("Lunar", "Bipedal")):
        framework("Box2D")
    expected = dict(sides(RECORDED, name))
    assert expected
    for release, result in expected.items():
        with standing_in(release=release) as gym:
            assert gym.__version__ == release
            assert SCRIPT["plain"](SCRIPT["PROBES"][name](gym)) == close_to(result), release


def test_an_id_that_the_release_lacks_has_the_rules_of_the_nearest_that_had_it():
    for release, env_id, nearest in [
        ("0.21.0", "Pendulum-v0", "0.19.0"),
        ("0.15.4", "Pendulum-v1", "0.21.0"),
    ]:
        with standing_in(release=release) as gym:
            observation = SCRIPT["plain"](SCRIPT["PROBES"][env_id](gym)[0])
        assert observation == close_to(dict(sides(RECORDED, env_id))[nearest][0])


def test_a_box2d_env_keeps_its_rules_through_a_pickle_and_a_class_attribute():
    framework("Box2D")
    with standing_in(release="0.21.0") as gym:
        walker = pickle.loads(pickle.dumps(gym.make("BipedalWalker-v2")))
        assert walker.reset().dtype == "float64"
        lander = type("Mine", (gym.envs.box2d.LunarLander,), {"continuous": True})()
        assert lander.action_space.shape == (2,)


def test_only_a_program_of_unknown_age_has_its_table_read_as_pairs():
    with standing_in(release="0.17.3") as gym:
        assert gym.spaces.MultiDiscrete([[2, 3], [4, 5]]).nvec.tolist() == [[2, 3], [4, 5]]
    with pytest.warns(UserWarning, match="pairs"):
        assert spaces.MultiDiscrete([[2, 3], [4, 5]]).nvec.tolist() == [2, 2]


def test_render_goes_on_without_a_screen(monkeypatch, capsys):
    monkeypatch.setenv("SDL_VIDEODRIVER", "no-such-driver")
    if "pygame" in sys.modules:
        sys.modules["pygame"].display.quit()  # An earlier test may have left one open.
    notices.notice.cache_clear()
    with standing_in() as gym:
        from gym.envs.classic_control import rendering

        old = gym.make("CartPole-v0"), GymEnv("Pendulum-v0")
        new = [gymnasium.make(name, render_mode="human") for name in ("Acrobot-v1", "GridReach-v0")]
        for env in *old, *new:
            env.reset()
            assert env.render() is None
        assert rendering.Viewer(9, 9).render()
    assert capsys.readouterr().err.count("without a window") == 1
