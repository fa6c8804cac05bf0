"""`gymport verify` on real old stacks, which the cell has built in GYMPORT_CACHE beforehand."""

import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

from compat_tests.processes import descendants
from compat_tests.support import DATA, GYMPORT, ROOT, run_gymport

if not os.environ.get("GYMPORT_CACHE"):
    pytest.skip("GYMPORT_CACHE names no built stacks", allow_module_level=True)

EXAMPLE = ROOT / "examples" / "old_gym"
# The fault that the argument names is planted at step 40, and only on today's Python.
PLANTED = """import os, sys, time
import gym
import numpy as np

fault = sys.argv[1] if sys.argv[1:] and sys.version_info >= (3, 10) else ""
env = gym.make("CartPole-v0")
observation, changed_since = env.reset(), np.linalg.eigh
STEPS = 200
for step in range(1, STEPS + 1):
    is_due = step == 40
    if is_due and fault == "env":
        env.unwrapped.gravity = 9.81
    if is_due and fault == "stream":
        np.random.rand()
    if is_due and fault == "crash":
        raise RuntimeError("planted")
    if is_due and fault == "end":
        break
    action = int(np.random.rand() < 0.5)
    action = 1 - action if is_due and fault == "agent" else action
    observation, reward, done, _ = env.step(action)
    if done:
        env.reset()
open("written.txt", "w").close()
"""
CHAOTIC = """import sys
import gym

env = gym.make("CartPole-v0")
state, observation = 0.3 + 1e-16 * (sys.version_info >= (3, 10)), env.reset()
for step in range(300):
    state = 3.9 * state * (1 - state) * (1 - abs(observation[3]) / 100)
    observation, _, done, _ = env.step(int(state > 0.5))
    observation = env.reset() if done else observation
"""
WORKERS = """import multiprocessing, random, sys
import gym

def work(rank):
    env = gym.make("CartPole-v0")
    env.reset()
    for step in range(1, 51):
        action = int(random.random() < 0.5)
        is_planted = sys.argv[1:] and sys.version_info >= (3, 10) and (rank, step) == (1, 20)
        if env.step(1 - action if is_planted else action)[2]:
            env.reset()

if __name__ == "__main__":
    workers = [multiprocessing.Process(target=work, args=(rank,)) for rank in range(2)]
    [worker.start() for worker in workers]
    [worker.join() for worker in workers]
"""


def project(folder, code):
    shutil.copy(EXAMPLE / "requirements.txt", folder)
    (folder / "main.py").write_text(code)
    return folder


def verify(folder, *options, arguments=(), script="main.py"):
    done = run_gymport("verify", "--json", *options, script, *arguments, cwd=folder)
    assert done.returncode in (0, 1), done.stderr
    verdict = json.loads(done.stdout)
    assert (done.returncode == 0) == (verdict["outcome"] == "agree")
    return verdict


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = project(tmp_path_factory.mktemp("planted"), PLANTED)
    return folder, verify(folder, "--save", "main.steps")


def planted(saved, fault):
    return verify(saved[0], "--against", "main.steps", arguments=[fault])


def test_a_program_agrees_to_its_end_and_its_folder_stays_as_it_was(saved):
    folder, verdict = saved
    assert (verdict["outcome"], verdict["steps"], verdict["program_ended"]) == ("agree", 200, True)
    assert verdict["releases"]["gym"] == "0.10.5" and verdict["releases"]["python"] < "3.8"
    assert {x.name for x in folder.iterdir()} == {"main.py", "main.steps", "requirements.txt"}


@pytest.mark.parametrize("side", ["env", "agent"])
def test_a_planted_difference_is_found_at_its_step_and_on_its_side(saved, side):
    verdict = planted(saved, side)
    found = verdict["difference"]
    assert (verdict["outcome"], found["step"], found["side"]) == ("differ", 40, side)
    assert found["line"] == "main.py:21" and found["original"] != found["gymport"]
    assert not found["streams"] and any("Eigenvectors" in x for x in verdict["changes"])


def test_a_random_stream_that_has_slipped_is_named(saved):
    verdict = planted(saved, "stream")
    assert verdict["outcome"] == "differ" and verdict["difference"]["streams"] == {"numpy": 40}
    assert verdict["difference"]["side"] == "agent"


def test_a_crash_or_an_early_end_is_no_agreement(saved):
    assert "RuntimeError: planted" in planted(saved, "crash")["reason"]
    found = planted(saved, "end")["difference"]
    assert (found["step"], found["original"], found["gymport"]) == (40, "a step", "nothing")


def test_rounding_that_flips_an_action_is_told_from_a_difference(tmp_path):
    verdict = verify(project(tmp_path, CHAOTIC))
    assert verdict["outcome"] == "rounding" and verdict["difference"]["quantity"] == "action"


def test_a_seed_from_outside_cannot_tell_until_it_is_replaced(tmp_path):
    seeding = "STEPS = 200; np.random.seed(bytearray(os.urandom(1))[0] + 256 * os.getpid())"
    project(tmp_path, PLANTED.replace("STEPS = 200", seeding))
    verdict = verify(tmp_path, "--save", "main.steps")
    assert verdict["outcome"] == "cannot tell" and "does not repeat" in verdict["reason"]
    assert not (tmp_path / "main.steps").exists()
    verdict = verify(tmp_path, "--seed", "3", "--set", "STEPS=70")
    assert (verdict["outcome"], verdict["steps"]) == ("agree", 70)


@pytest.mark.parametrize(
    "code, reason",
    [
        ("import gym", "took no step"),
        (PLANTED + "raise SystemExit(3)", "ended with status 3"),
        ("import gym, mujoco_py", "cannot be had"),
        ("import gym, time; time.sleep(100)", "no step for 8 seconds"),
    ],
    ids=["no steps", "failure", "MuJoCo", "hang"],
)
def test_an_original_that_shows_nothing_cannot_tell(tmp_path, code, reason):
    verdict = verify(project(tmp_path, code), "--timeout", "8")
    assert verdict["outcome"] == "cannot tell" and reason in verdict["reason"]


def test_the_steps_of_workers_are_followed(tmp_path):
    verdict = verify(project(tmp_path, WORKERS), "--save", "main.steps")
    assert (verdict["outcome"], verdict["steps"]) == ("agree", 100)
    found = verify(tmp_path, "--against", "main.steps", arguments=["planted"])["difference"]
    assert (found["process"], found["step"]) == ("worker 2", 20)


def test_python_2_with_an_early_env_of_its_own():
    verdict = verify(DATA / "verify" / "python2", "--steps", "50")
    assert (verdict["outcome"], verdict["steps"]) == ("agree", 50)
    assert verdict["releases"]["python"].startswith("2.7")


def test_an_environment_of_the_users(tmp_path):
    python = run_gymport("verify", "--build-only", EXAMPLE / "q_learning.py").stdout.strip()
    environment = Path(python).parents[1]
    options = "--python", environment, "--pin", "gym==0.10.4", "--steps", "50"
    verdict = verify(project(tmp_path, PLANTED), *options)
    assert verdict["outcome"] == "agree"
    assert "The original had gym 0.10.5, not 0.10.4." in verdict["notes"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_no_process_and_no_copy(tmp_path, number):
    code = "import gym, os, subprocess, time\n"
    code += "subprocess.Popen(['sleep', '100'], preexec_fn=os.setsid)\n"
    code += "open(os.environ['BEGUN'], 'w').close(); time.sleep(100)"
    scratch, begun = tmp_path / "tmp", tmp_path / "begun"
    for folder in scratch, tmp_path / "project":
        folder.mkdir()
    variables = os.environ | {"TMPDIR": str(scratch), "BEGUN": str(begun)}
    command = [GYMPORT, "verify", project(tmp_path / "project", code) / "main.py"]
    with subprocess.Popen(command, env=variables) as process:
        while not begun.exists():
            assert process.poll() is None
            time.sleep(0.05)
        started = descendants(process.pid)
        process.send_signal(number)
    assert process.returncode in (130, -signal.SIGTERM) and len(started) == 2
    assert not list(scratch.iterdir())
    deadline = time.monotonic() + 10
    while any(map(is_alive, started)):
        assert time.monotonic() < deadline


def is_alive(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def test_an_env_is_not_blamed_for_what_it_makes_of_a_rounded_action(tmp_path):
    code = """import sys, gym, numpy as np
class Ledge(gym.Env):
    def reset(self):
        return np.array([0.3, 0])
    def step(self, action):
        return np.array([0.3, action != 0.3]), 0.0, False, {}
env, error = Ledge(), 1e-16 * (sys.version_info >= (3, 10))
observation = env.reset()
for step in range(20):
    observation = env.step(observation[0] + error * (step == 10))[0]
"""
    assert verify(project(tmp_path, code))["outcome"] == "rounding"
