"""Workers end when their parent is killed, whatever they are doing."""

import select
import subprocess
import sys

import pytest

# The worker inherits the parent's standard output, so that pipe closes only when both have ended.
WORKER = """
import re, signal, sys, time
from gymport.common.processes import end_with_parent
signal.signal(signal.SIGTERM, lambda *_: sys.exit(print("tidied", flush=True)))
signal.alarm(120)
end_with_parent(sys.argv[1], tidy_up={tidy_up})
print("ready", flush=True)
{hang}
"""
PARENT = """
import subprocess, sys, threading, time
from gymport.common.processes import lifeline
def start():
    subprocess.Popen([sys.executable, "-c", sys.argv[1], lifeline()])
    time.sleep(0.5)
{start}
time.sleep(120)
"""
POOL = """
import signal, time
from gymport.adapters.rllab.experiments.sampling.pool import singleton_pool
def hang(G):
    signal.alarm(120)
    if G.worker_id == 1:
        print("ready", flush=True)
    time.sleep(120)
singleton_pool.initialize(2)
singleton_pool.run_each(hang)
"""
SLEEP, HOLD_THE_LOCK = "time.sleep(120)", "re.match('(a+)+b', 'a' * 80)"
IN_A_THREAD = "threading.Thread(target=start).start()"


def output_after_kill(*program, seconds_alive=0):
    with subprocess.Popen([sys.executable, "-c", *program], stdout=subprocess.PIPE) as parent:
        try:
            assert parent.stdout.readline() == b"ready\n"
            assert not select.select([parent.stdout], [], [], seconds_alive)[0]
        finally:
            parent.kill()
        return parent.communicate(timeout=30)[0]


@pytest.mark.skipif(sys.platform != "linux", reason="needs the kernel's help")
def test_a_worker_that_hangs_in_c_code_ends():
    worker = WORKER.format(tidy_up=False, hang=HOLD_THE_LOCK)
    assert output_after_kill(PARENT.format(start="start()"), worker) == b""


def test_a_worker_outlives_the_thread_that_started_it_and_may_tidy_up():
    worker = WORKER.format(tidy_up=True, hang=SLEEP)
    parent = PARENT.format(start=IN_A_THREAD)
    assert output_after_kill(parent, worker, seconds_alive=1) == b"tidied\n"


def test_the_sampler_workers_end_while_their_env_hangs():
    assert output_after_kill(POOL) == b""
