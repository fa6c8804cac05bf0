import shlex
import subprocess
import sys

import pytest

from compat_tests.adapters.providers.rllab_hosted.project import run, sources, write
from compat_tests.support import framework, run_gymport

framework("pytensor")


def result(project, folder="out"):
    return (project / folder / "progress.csv").read_text().strip()


def test_an_edit_reaches_the_workers_and_the_copy_stays_as_it_is(project):
    walk = project / "rllab" / "envs" / "walk.py"
    walk.write_text(walk.read_text().replace("STRIDE = 1", "STRIDE = 3"))
    write(project / "work.py", "def stride(_):\n import rllab.envs.walk as w\n return w.STRIDE")
    before = sources(project)
    source = """
        def task():
            import theano, theano.tensor as T, work
            from rllab.sampler import stateful_pool
            strides = stateful_pool.start(2).map(work.stride, [0, 1])
            x = T.vector()
            return theano.function([x], T.grad((x ** 2).sum(), x))(strides).tolist()
        run_experiment_lite(task, log_dir="out", python_command="python2.7")
    """
    done = run(project, source)
    assert result(project) == "[6.0, 6.0]" and done.stderr.count("hosting") == 1
    assert done.stdout.endswith("--args_data ...\n")
    assert sources(project) == before | {
        project / "launcher.py": (project / "launcher.py").read_bytes()
    }


def test_the_projects_own_script_and_variables_count(project):
    write(
        project / "scripts" / "mine.py",
        "import os, numpy as np, own\n"
        "print('mine', os.environ['A'], os.environ['B'], np.float(np.ones(1)))",
    )
    write(project / "lib" / "own.py", "")
    source = """
        from rllab import config
        config.ENV["A"] = "a"
        run_experiment_lite(print, script="scripts/mine.py", env={"B": "b c", "PYTHONPATH": "lib"})
    """
    assert run(project, source).stdout.endswith("mine a b c 1.0\n")


def test_a_sweep_goes_on_after_a_failure_and_then_fails(project):
    source = """
        run_experiment_lite(lambda: 1 / 0, log_dir="bad")
        run_experiment_lite(lambda: os._exit(3), log_dir="worse", python_command="nice python")
        run_experiment_lite(lambda: "fine", log_dir="out")
        sys.exit()
    """
    errors = run(project, source, status=1).stderr
    assert result(project) == "fine" and "2 experiments failed" in errors
    assert "run_experiment_lite(lambda: 1 / 0" in errors and "task_process" not in errors


@pytest.mark.parametrize(
    "call",
    [
        "run_experiment_lite(print, mode='ec2')",
        "run_experiment_lite(print, mode='lab_kube')",
        "run_experiment_lite(print, None, None, 'x.py', 'python', 'local_docker')",
        "sys.modules['rllab.misc.instrument'].launch_ec2({})",
    ],
)
def test_cloud_modes_are_refused_before_anything_is_sent(project, call):
    assert "--local" in run(project, call, status=2).stderr
    assert not (project / "sent").exists()


def test_local_runs_a_cloud_launcher_here(project):
    source = "run_experiment_lite(lambda: 'here', mode='ec2', log_dir='out', resources={})"
    run(project, source, "--local")
    assert result(project) == "here" and not (project / "sent").exists()


def test_the_command_of_a_dry_run_works_later_by_itself(project):
    source = "run_experiment_lite(lambda: 'later', log_dir='out', dry=True)"
    command = run(project, source).stdout
    assert not (project / "out").exists()
    subprocess.run(shlex.split(command), cwd=project, check=True)
    assert result(project) == "later"


def test_launchers_of_one_second_get_two_folders(project):
    for number in 1, 2:  # The stand-in's clock stands still.
        run(project, f"run_experiment_lite(lambda: {number})")
    assert [result(project, x) for x in sorted((project / "data").iterdir())] == ["1", "2"]


def test_a_command_that_a_script_starts_itself_keeps_the_rows_and_reports_failure(project):
    write(project / "out" / "progress.csv", "earlier")
    source = """
        import subprocess
        from rllab.misc.instrument import to_local_command
        options = dict(log_dir="out", resume_from="out/params.pkl", args_data="AAAA")
        subprocess.call(to_local_command(options), shell=True, env=os.environ)
    """
    run(project, source, status=1)
    assert (project / "out" / "progress.part1.csv").read_text() == "earlier"


def test_a_failed_snapshot_leaves_the_last_good_one(project):
    source = """
        import joblib
        from rllab.misc import logger
        logger.folder = "."
        logger.save({"itr": 1})
        try:
            logger.save({"itr": 2, "bad": (x for x in "a")})
        except Exception:
            print(joblib.load("params.pkl"))
    """
    assert run(project, source).stdout == "{'itr': 1}\n"


def test_a_snapshot_holds_a_class_that_has_no_importable_name(project):
    source = """
        import joblib
        from rllab.misc import logger
        class Slider:
            size = 3
        env, logger.folder = Slider(), "."
        del Slider
        logger.save({"env": env})
        print(joblib.load("params.pkl")["env"].size)
    """
    assert run(project, source).stdout == "3\n"


def test_gymports_envs_fit_the_copy(project):
    source = """
        import pickle, gymnasium, env_utils, gym_env
        from gymport.adapters import to_gymnasium, to_rllab
        from rllab import spaces
        from rllab.envs.base import Env
        from rllab.misc import ext, logger

        pole = gymnasium.make("CartPole-v1")
        assert to_gymnasium(to_rllab(pole)) is pole and env_utils.Box is spaces.Box
        logger.folder = "out"
        for env in to_rllab(pole), gym_env.GymEnv("CartPole-v1", record_log=True):
            assert isinstance(env, Env) and type(env.spec.action_space) is spaces.Discrete
            assert type(pickle.loads(pickle.dumps(env)).observation_space) is spaces.Box
            starts = [ext.set_seed(seed) or tuple(env.reset()) for seed in (1, 1, 2)]
            assert starts[0] == starts[1] != starts[2]
        while not env.step(0).done:
            pass
        env.terminate()
        assert os.listdir("out/gym_log")
        parts = gymnasium.spaces.Dict(a=gymnasium.spaces.MultiDiscrete([2, 3]))
        assert type(env_utils.convert_gym_space(parts)["a"]) is spaces.Product
    """
    run(project, source)


def test_legacy_imports_finds_the_copy_above_its_caller_and_raises_a_failure(project, tmp_path):
    source = """
        from gymport.adapters import legacy_imports
        legacy_imports()
        from rllab.misc.instrument import run_experiment_lite
        run_experiment_lite(lambda: 1 / 0)
    """
    command = [sys.executable, write(project / "runs" / "go.py", source)]
    errors = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr
    assert "hosting" in errors and "TaskFailed" in errors.splitlines()[-1]


def test_check_hosts_the_copy_above_an_envs_file(project, tmp_path):
    write(project / "tasks" / "mine.py", "from rllab.envs.walk import Walk")
    done = run_gymport("check", f"{project}/tasks/mine.py:Walk", "--episodes", 1, cwd=tmp_path)
    assert done.returncode == 0 and "hosting" in done.stderr, done.stdout + done.stderr


def test_a_launcher_reads_the_settings_of_the_cloud_set_up(project):
    source = """
        from rllab import config
        key = config.ALL_REGION_AWS_KEY_NAMES["us-1"]
        image = config.ALL_REGION_AWS_IMAGE_IDS["us-1"]
        groups = config.ALL_REGION_AWS_SECURITY_GROUP_IDS["us-1"]
        print("s3://" + config.BUCKET + config.ALL_SUBNET_INFO["us-1a"]["SubnetID"])
    """
    for choice in "auto", "builtin":
        assert run(project, source, "--local", "--rllab", choice).stdout == "s3://\n"


def test_an_add_on_outside_the_clone_has_its_own_script(project, tmp_path):
    write(tmp_path / "repository" / "work.py", "def task(): pass")
    write(tmp_path / "repository" / "runner.py", "print('own runner')")
    source = """
        from sandbox.addon.work import task
        run_experiment_lite(task, script="sandbox/addon/runner.py", log_dir="out")
    """
    assert run(tmp_path / "repository", source, "--rllab", project).stdout.endswith("own runner\n")


def test_a_run_ends_when_a_worker_dies_but_not_when_it_stops_its_pool(project):
    write(project / "work.py", "import os\ndef die(signal): os.kill(os.getpid(), signal)")
    source = """
        import work
        from rllab.sampler import stateful_pool
        closed = stateful_pool.start(2)
        closed.close()
        closed.join()
        time.sleep(0.5)
        print("still here")
        stateful_pool.start(2).map(work.die, [9])
    """
    done = run(project, source, status=1)
    assert done.stdout == "still here\n" and "worker was killed by signal 9" in done.stderr


@pytest.mark.parametrize("python", ["python", "nice python"])
def test_an_earlier_run_moves_aside_and_a_finished_one_is_left_out(project, python):
    write(project / "out" / "progress.csv", "original")
    write(project / "out" / "params.pkl", "a week of training")
    source = f"run_experiment_lite(lambda: 'port', log_dir='out', python_command={python!r})"
    assert ".earlier/out-1" in run(project, source, "--jobs", "2").stderr
    assert "leaving out" in run(project, source, "--resume").stderr
    assert (result(project), result(project, ".earlier/out-1")) == ("port", "original")
    assert not (project / "out" / "params.pkl").exists()
    run(project, source, "--seeds", "4", "--out", "my seeds")
    assert result(project, "my seeds/seed-4/out") == "port"


@pytest.mark.parametrize(
    "line, is_late", [("import scipy.signal", True), ("from scipy.signal import lfilter", False)]
)
def test_scipy_signal_loads_when_it_is_used(project, line, is_late):
    special = f"{line}\nimport scipy\ndef sums(x): return scipy.signal.lfilter([1], [1, -1], x)"
    write(project / "rllab" / "misc" / "special.py", special)
    source = """
        from rllab.misc import special
        print("scipy.signal" not in sys.modules, special.sums([1.0, 2.0]))
    """
    assert run(project, source).stdout == f"{is_late} [1. 3.]\n"
