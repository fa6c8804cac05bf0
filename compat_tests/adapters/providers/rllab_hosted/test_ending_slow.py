"""How a launcher and its task end, with the built-in rllab and with a hosted one."""

import contextlib
import os
import signal
import subprocess
import textwrap
import time
from pathlib import Path

import pytest

from compat_tests.adapters.providers.rllab_hosted.project import LAUNCHER, run, write
from compat_tests.processes import descendants
from compat_tests.support import GYMPORT, framework, wait_for_file

SAVER = """
def task(*_):
    try:
        open("started", "w").close()
        time.sleep(600)
    except KeyboardInterrupt:
        open("saving", "w").close()
        time.sleep({seconds})
        open("saved", "w").close()
run_experiment_lite(task, log_dir="out")
"""


@pytest.fixture(params=["builtin", "auto"])
def choice(request):
    if request.param == "auto":
        framework("pytensor")
    return request.param


@contextlib.contextmanager
def started(project, source, choice):
    write(project / "launcher.py", LAUNCHER + textwrap.dedent(source))
    command = [GYMPORT, "run", "--rllab", choice, "launcher.py"]
    with subprocess.Popen(command, cwd=project, start_new_session=True) as launcher:
        try:
            wait_for_file(project / "started", launcher)
            yield launcher
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(launcher.pid, signal.SIGKILL)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def all_end(processes):
    deadline = time.monotonic() + 60
    while any(map(is_running, processes)) and time.monotonic() < deadline:
        time.sleep(0.05)
    return not any(map(is_running, processes))


@pytest.mark.parametrize("send", [os.killpg, os.kill])
def test_a_task_that_saves_on_ctrl_c_gets_to_finish(project, choice, send):
    with started(project, SAVER.format(seconds=1), choice) as launcher:
        send(launcher.pid, signal.SIGINT)
        assert launcher.wait(60) == 130 and (project / "saved").exists()


def test_a_second_ctrl_c_ends_it(project, choice):
    source = SAVER.format(seconds=600).replace(
        '        open("saving"',
        '        import signal; signal.signal(2, signal.SIG_IGN)\n        open("saving"',
    )
    with started(project, source, choice) as launcher:
        task = descendants(launcher.pid)
        os.killpg(launcher.pid, signal.SIGINT)
        wait_for_file(project / "saving", launcher)
        time.sleep(0.5)
        os.killpg(launcher.pid, signal.SIGINT)
        assert launcher.wait(60) == 130 and all_end(task)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_worker_of_a_hosted_task_outlives_the_launcher(project, number):
    framework("pytensor")
    source = """
        def task():
            from rllab.sampler import stateful_pool
            busy = stateful_pool.start(2).map_async(time.sleep, [600, 600])
            open("started", "w").close()
            busy.get()
        run_experiment_lite(task, log_dir="out")
    """
    with started(project, source, "auto") as launcher:
        processes = descendants(launcher.pid)
        launcher.send_signal(number)
        assert launcher.wait(60) and len(processes) >= 3 and all_end(processes)


def test_threads_and_exit_handlers_still_have_the_script(tmp_path):
    write(tmp_path / "neighbour.py", "NAME = 'neighbour'")
    source = """
        import atexit, pickle, threading
        class Result: pass
        def late():
            threading.main_thread().join()
            import neighbour
            print(neighbour.NAME, sys.argv)
        atexit.register(lambda: print(type(pickle.loads(pickle.dumps(Result())))))
        threading.Thread(target=late).start()
    """
    assert run(tmp_path, source).stdout == "neighbour ['launcher.py']\n<class '__main__.Result'>\n"


def test_built_in_launchers_of_one_second_get_two_folders_and_local_runs_cloud_modes(tmp_path):
    source = """
        from gymport.adapters.rllab.experiments.launching import launcher
        launcher.timestamp = "now"
        run_experiment_lite(print, mode="ec2")
    """
    for _ in range(2):
        run(tmp_path, source, "--local")
    assert len(list(tmp_path.glob("data/local/experiment/*/variant.json"))) == 2
