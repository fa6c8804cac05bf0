import pytest

from compat_tests.common.test_processes_slow import output_after_kill
from compat_tests.support import DATA, run_gymport


@pytest.mark.parametrize("name", ["goal_env", "stock_envs", "underscore_env"])
def test_a_script_prints_what_it_did_under_its_own_gym(name):
    run = run_gymport("run", "--stand-in-gym", DATA / "gym" / f"{name}.py")
    assert run.returncode == 0, run.stderr
    assert run.stdout == (DATA / "gym" / "expected" / f"{name}.txt").read_text()


def test_a_script_for_gym_026_runs_without_a_flag(tmp_path):
    (tmp_path / "train.py").write_text(
        "import gym\n"
        "env = gym.make('CartPole-v1')\n"
        "observation, info = env.reset(seed=0)\n"
        "observation, reward, terminated, truncated, info = env.step(0)\n"
        "print(gym.__version__)"
    )
    run = run_gymport("run", "--stand-in-gym", tmp_path / "train.py")
    assert run.stdout == "0.26.2\n" and "gym 0.26.2" in run.stderr


HANGING_WORKER = """
import signal, time
from gymport.adapters.gym.standin import core, spaces, vector
class Hangs(core.Env):
    observation_space = action_space = spaces.Discrete(1)
    def reset(self):
        signal.alarm(120)
        print("ready", flush=True)
        time.sleep(120)
vector.AsyncVectorEnv([Hangs]).reset()
"""


def test_a_vector_envs_worker_ends_with_its_parent_while_the_env_hangs():
    assert output_after_kill(HANGING_WORKER) == b""
