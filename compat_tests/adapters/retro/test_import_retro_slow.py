"""`import retro` in new processes, since a process makes its choice once."""

import os
import subprocess
import sys
import textwrap

import pytest

from compat_tests.support import run_gymport

from .games import stable_retro

OLD_SCRIPT = """
    import multiprocessing, zlib
    import gym, numpy as np, retro
    from retro.examples.discretizer import Discretizer
    from retro.retro_env import RetroEnv

    GAME = "Airstriker-Genesis"

    def play(env, pads):
        checksum, total = zlib.crc32(env.reset().tobytes()), 0
        for pad in pads:
            screen, reward, done, info = env.step(pad)
            checksum, total = zlib.crc32(screen.tobytes(), checksum), total + reward
        return checksum, total, info

    def results_in_a_worker():
        import retro
        env = retro.make(GAME)
        env.reset()
        return len(env.step([0] * 12))

    class Generous(RetroEnv):
        def compute_step(self):
            reward, done, info = super().compute_step()
            return reward + 7, done, info

    def main():
        assert GAME in retro.data.list_games() and "Level1" in retro.data.list_states(GAME)
        assert GAME in retro.list_games() and retro.ACTIONS_ALL is retro.Actions.ALL
        env = retro.make(GAME, "Level1", record=".")
        assert isinstance(env, gym.Env) and isinstance(env, retro.RetroEnv) and env.unwrapped is env
        assert isinstance(env.action_space, gym.spaces.MultiBinary)
        assert isinstance(env.observation_space, gym.spaces.Box)
        assert env.seed(0) == [0, 592379725]
        played = play(env, np.random.RandomState(0).randint(0, 2, (400, 12)))
        print(*played[:2])
        assert env.viewer is None and env.render("rgb_array") is env.img
        assert env.render() is True and env.viewer is not None
        env.close()

        movie = retro.Movie(GAME + "-Level1-000000.bk2")
        movie.step()
        env = retro.make(movie.get_game(), None, use_restricted_actions=retro.Actions.ALL)
        env.initial_state = movie.get_state()
        pads = ([movie.get_key(i, 0) for i in range(12)] for _ in iter(movie.step, False))
        assert play(env, pads) == played
        env.close()

        env = Discretizer(Generous(GAME), [[], ["LEFT", "B"]])
        assert play(env, [1, 0])[1] == 14 and env.get_action_meaning(env.action(1)) == ["B", "LEFT"]
        env.close()

        env = retro.make(GAME + "-v0", players=2, obs_type=retro.Observations.RAM)
        assert env.reset().ndim == 1 and env.step([0] * 24)[1] == [0, 0]
        env.close()

        env = gym.wrappers.TimeLimit(retro.make("GridCollect-v0", scenario=None), 2)
        assert isinstance(env.action_space, gym.spaces.MultiBinary) and env.reset().ndim == 3
        assert [env.step([0] * env.num_buttons)[2] for _ in range(2)] == [False, True]

        for arguments in ["Airstrike-Genesis"], [GAME, "Level99"]:
            try:
                retro.make(*arguments)
            except FileNotFoundError:
                continue
            raise AssertionError(arguments)
        retro.make(GAME, scenario="contest").close()

        with multiprocessing.get_context("spawn").Pool(1) as pool:
            assert pool.apply(results_in_a_worker) == 4

    if __name__ == "__main__":
        main()
"""

NEW_SCRIPT = """
    import zlib
    import gymnasium, numpy as np, retro

    for game in "Airstriker-Genesis", "Airstriker-Genesis-v0":
        env = retro.make(game, render_mode="rgb_array")
        assert isinstance(env, gymnasium.Env) and "Level1" in retro.data.list_states(game)
        checksum, total = zlib.crc32(env.reset()[0].tobytes()), 0
        for pad in np.random.RandomState(0).randint(0, 2, (400, 12)):
            screen, reward, terminated, truncated, info = env.step(pad)
            checksum, total = zlib.crc32(screen.tobytes(), checksum), total + reward
        print(checksum, total)
        env.close()
    env = retro.make("GridCollect-v0", render_mode="rgb_array")
    assert env.reset()[0].ndim == 3 and len(env.step([0] * env.num_buttons)) == 5
"""

# What the real gym-retro 0.8.0 printed for the first episode of OLD_SCRIPT.
UNDER_GYM_RETRO = "2382190435 20.0"

EITHER_SCRIPT = """
    import retro
    env = retro.make("Airstriker-Genesis")
    env.reset()
    print(len(env.step([0] * 12)))
"""


@pytest.fixture
def run(tmp_path):
    stable_retro()

    def run(script, *flags):
        (tmp_path / "main.py").write_text(textwrap.dedent(script))
        variables = {**os.environ, "SDL_VIDEODRIVER": "dummy"}
        return run_gymport("run", *flags, "main.py", cwd=tmp_path, env=variables)

    return run


def test_a_gym_retro_script_gets_gym_retro(run):
    result = run(OLD_SCRIPT, "--stand-in-gym")
    assert result.returncode == 0, result.stderr
    assert result.stdout.splitlines() == [UNDER_GYM_RETRO]
    assert "has no scenario 'contest'" in result.stderr


def test_a_stable_retro_script_keeps_its_api_and_gets_both_ids(run):
    result = run(NEW_SCRIPT)
    assert result.returncode == 0, result.stderr
    assert result.stdout.splitlines() == [UNDER_GYM_RETRO] * 2


def test_a_script_that_tells_nothing_gets_gym_retro(run):
    assert run(EITHER_SCRIPT).stdout == "4\n"


def test_the_flag_decides_where_it_is_given(run):
    script = "import gym, retro; print(retro.__version__.strip() == '0.8.0')"
    assert run(script, "--stand-in-gym", "--gym-api", "0.26").stdout == "False\n"
    result = run(NEW_SCRIPT, "--stand-in-gym", "--gym-api", "0.21")
    assert result.returncode == 2 and "--gym-api 0.26" in result.stderr


def test_a_module_of_the_users_wins(run, tmp_path):
    (tmp_path / "retro.py").write_text("OWN = 1")
    assert run("import gym, retro; print(retro.OWN)").stdout == "1\n"


def test_legacy_imports_serves_it_beside_the_pipeline_and_can_be_undone():
    stable_retro()
    script = """
        from gymport.adapters.imports import legacy_imports, restore_imports
        legacy_imports()
        import retro
        from gymport.adapters.retro import make_retro
        old = retro.make("Airstriker-Genesis")
        second = make_retro(game="Airstriker-Genesis", use_restricted_actions=retro.Actions.ALL)
        for env in old, second:
            env.reset()
            print(len(env.step([0] * 12)))
        restore_imports()
        import retro
        print(retro.__version__.strip() == "0.8.0")
    """
    command = [sys.executable, "-c", textwrap.dedent(script)]
    assert subprocess.check_output(command, text=True).split() == ["4", "5", "False"]
