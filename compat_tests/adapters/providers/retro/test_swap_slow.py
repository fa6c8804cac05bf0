"""`gymport run --game` plays another game in an unedited pipeline, without a screen."""

import os
import textwrap

import pytest

from compat_tests.adapters.retro.games import stable_retro
from compat_tests.support import run_gymport

stable_retro()

LANE = """
    import gym
    import numpy as np

    class Lane(gym.Env):
        action_space = gym.spaces.Discrete(3)
        observation_space = gym.spaces.Box(0, 255, (32, 32, 3), np.uint8)

        def get_action_meanings(self):
            return {0: "wait", 1: "left", 2: "right"}

        def reset(self):
            self.column = 0
            return np.zeros((32, 32, 3), np.uint8)

        def step(self, action):
            self.column += action == 2
            return np.zeros((32, 32, 3), np.uint8), float(action == 2), False, {}
"""
SONIC = """
    import multiprocessing
    import retro

    def play(_):
        env = retro.{make}("SonicTheHedgehog-Genesis", "GreenHillZone.Act1", scenario="contest")
        env.reset()
        screen, reward, {ends}, info = env.step([place == 7 for place in range(12)])
        env.render()
        return screen.shape, reward, info["x"], info["rings"]

    if __name__ == "__main__":
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            print(*pool.map(play, [0])[0])
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "lane.py").write_text(textwrap.dedent(LANE))
    screens = "DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER", "XDG_RUNTIME_DIR"
    variables = {name: value for name, value in os.environ.items() if name not in screens}

    def run_script(text, *options, status=0):
        (tmp_path / "main.py").write_text(textwrap.dedent(text))
        done = run_gymport("run", *options, "main.py", cwd=tmp_path, env=variables)
        assert done.returncode == status, done.stderr
        return done

    return run_script


@pytest.mark.parametrize(
    ("make", "ends"), [("make", "done"), ("make", "ended, cut"), ("RetroEnv", "ended, cut")]
)
def test_an_env_or_another_game_takes_a_commercial_games_place(run, make, ends):
    script = SONIC.format(make=make, ends=ends)
    own = run(script, "--game", "lane.py:Lane", "--info", "x=env.column", "--info", "rings=0")
    assert own.stdout == "(224, 320, 3) 1.0 1 0\n"
    assert own.stderr.count("without a window") == 1
    other = run(script, "--game", "Airstriker-Genesis", "--info", "x=lives", "--info", "rings=7")
    assert other.stdout == "(224, 320, 3) 0.0 3 7\n"


def test_the_console_the_buttons_and_the_screen_can_be_chosen(run):
    script = """
        import retro
        env = retro.make("lane.py:Lane", "Level1", use_restricted_actions=retro.Actions.DISCRETE)
        print(env.reset().shape, env.action_space.n)
        a = next(x for x in range(env.action_space.n) if env.get_action_meaning(x) == ["A"])
        screen, reward, done, info = env.step(a)
        print(reward)
    """
    assert run(script).stdout == "(32, 32, 3) 126\n0.0\n"
    chosen = run(script, "--console", "nes", "--button", "right=A", "--screen", "20x10")
    assert chosen.stdout == "(10, 20, 3) 36\n1.0\n"


def test_an_agent_of_the_contest_plays_here(run):
    script = """
        import gym_remote.client as grc
        env = grc.RemoteEnv("tmp/sock")
        env.reset()
        screen, reward, done, info = env.step([place == 7 for place in range(12)])
        print(reward)
    """
    assert run(script, "--game", "lane.py:Lane").stdout == "4.0\n"
    assert "--game" in run(script, status=2).stderr
