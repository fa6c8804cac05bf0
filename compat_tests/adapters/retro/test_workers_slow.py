import gc
import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from gymnasium import spaces

from compat_tests.processes import descendants
from compat_tests.support import ROOT, framework
from gymport.adapters.retro import WorkerError, make_vec_env, workers
from gymport.common.errors import UsageError

from .games import Counter

framework("stable_baselines3")
psutil = framework("psutil")

IDLE = [0, 0, 0]


def troubled():
    class Troubled(Counter):
        def step(self, action):
            if action == 1:
                raise ZeroDivisionError("the engine fell out")
            if action == 2:
                time.sleep(600)
            return super().step(action)

    return Troubled()


def make(count=1, **settings):
    # Made by value, so that a worker does not import this module and with it SB3.
    game = type(troubled())
    return make_vec_env(game, count, policy="MlpPolicy", stickprob=0, **settings)


def running(pids):
    def alive(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return [pid for pid in pids if alive(pid)]


def shared_memory():
    return [one.path for one in psutil.Process().memory_maps() if "gymport-frames" in one.path]


def test_an_error_reaches_the_caller_with_its_cause_and_the_env_stays_usable(opened):
    env = opened(make(2))
    env.reset()
    with pytest.raises(WorkerError, match=r"(?s)Worker 0 raised ZeroDivisionError.*fell out"):
        env.step([[0, 1, 0], IDLE])
    assert env.reset()[:, 0].tolist() == [0, 0]
    for actions in ([IDLE, [0, 3, 0]], [IDLE], 1):
        with pytest.raises(UsageError, match=r"MultiBinary\(3\)"):
            env.step(actions)
    assert env.step([IDLE, IDLE])[0][:, 0].tolist() == [4, 4]


def test_a_question_between_the_halves_of_a_step_loses_nothing(opened):
    env = opened(make())
    env.reset()
    env.step_async([IDLE])
    assert env.get_attr("action_space") == [spaces.MultiBinary(3)]
    assert env.step_wait()[0][0, 0] == 4


def test_a_failure_while_starting_leaves_no_worker():
    before = descendants()
    with pytest.raises(WorkerError, match="ZeroDivisionError"):
        make_vec_env(lambda: 1 / 0, 2)
    assert set(descendants()) <= set(before)


def test_a_killed_worker_is_an_error_not_a_hang(opened):
    env = opened(make())
    env.reset()
    env.step_async([[0, 0, 1]])
    os.kill(env.pids[0], signal.SIGKILL)
    for call in (env.step_wait, env.reset):
        with pytest.raises(WorkerError, match="Worker 0 was killed by SIGKILL"):
            call()


def test_closing_ends_even_a_stuck_worker_and_frees_the_memory(monkeypatch):
    monkeypatch.setattr(workers, "SECONDS_TO_CLOSE", 0.1)
    env = make()
    env.reset()
    assert shared_memory()
    env.step_async([[0, 0, 1]])
    env.close()
    env.close()
    assert (running(env.pids), shared_memory()) == ([], [])
    with pytest.raises(UsageError, match="closed"):
        env.reset()


def test_workers_stay_free_of_torch_and_end_with_a_forgotten_env():
    def heavy(before, after):
        return sum(name in sys.modules for name in ("torch", "stable_baselines3"))

    env = make(reward=heavy)
    env.reset()
    assert np.array_equal(env.step([IDLE])[1], [0])
    pids = env.pids
    del env
    gc.collect()
    assert running(pids) == []


# It has no `if __name__ == "__main__"`, which workers do not need.
SCRIPT = """
import ctypes, os
from compat_tests.adapters.retro.games import Counter
from gymport.adapters.retro import make_vec_env, workers
workers.SECONDS_TO_CLOSE = 0.1

class Hanging(Counter):
    def step(self, action):
        print(os.getpid(), flush=True)
        ctypes.PyDLL(None).sleep(600)  # As in an emulator, no other thread can run meanwhile.

env = make_vec_env(Hanging, policy="MlpPolicy")
env.reset()
env.step([[0, 0, 0]])
"""


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "kill"])
def test_the_end_of_the_caller_leaves_no_worker_even_while_its_env_hangs(how):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", SCRIPT], cwd=ROOT, **pipes) as caller:
        pids = [int(caller.stdout.readline())]
        caller.send_signal(how)
        errors = caller.communicate(timeout=60)[1]  # The worker holds these pipes until it ends.
    assert errors.count("Traceback") == (how == signal.SIGINT)
    deadline = time.monotonic() + 30
    while running(pids) and time.monotonic() < deadline:
        time.sleep(0.01)
    assert running(pids) == []
