"""mode="ray" with a hosted rllab, on a cluster that is treated as other machines would be."""

from compat_tests.adapters.providers.rllab_hosted.project import LAUNCHER, copy_project, write
from compat_tests.support import framework, run_gymport

framework("ray")

SWEEP = """
def task():
    from rllab.envs import walk
    return walk.__file__

run_experiment_lite(task, log_dir="good", mode="ray")
run_experiment_lite(lambda: 1 / 0, log_dir="bad", mode="ray")
"""


def test_a_node_hosts_the_copy_that_was_sent(environment, address, tmp_path):
    project = copy_project(tmp_path / "project")
    write(project / "pytensor.py", "")  # This cell lacks the extra, and the project has no graph.
    write(project / "sweep.py", LAUNCHER + SWEEP)
    done = run_gymport("run", "sweep.py", cwd=project, env=environment | {"RAY_ADDRESS": address})
    assert done.returncode == 1 and "ZeroDivisionError" in done.stderr, done.stderr
    used, own = (project / "good" / "progress.csv").read_text(), project / "rllab/envs/walk.py"
    assert used.endswith(f"{own}\n") and used != f"{own}\n"


def test_the_flag_sends_a_launchers_tasks_or_whole_seeds(environment, address, tmp_path):
    project = copy_project(tmp_path / "project")
    write(project / "pytensor.py", "")
    write(project / "sweep.py", LAUNCHER + SWEEP.replace(', mode="ray"', "").replace("1 / 0", "1"))
    write(project / "good" / "progress.csv", "original")
    write(
        project / "plain.py", "import random\nN = 0\nprint(N, random.random(), file=open('x', 'w'))"
    )

    def run(*arguments):
        done = run_gymport("run", "--ray", address, *arguments, cwd=project, env=environment)
        assert done.returncode == 0, done.stderr
        return done.stderr

    run("sweep.py")
    assert run("--resume", "sweep.py").count("leaving out") == 2
    assert (project / ".earlier/good-1/progress.csv").read_text() == "original"
    run("--seeds", "3", "--out", "seeds", "sweep.py")
    for folder in project / "good", project / "seeds/seed-3/good":
        used, own = (folder / "progress.csv").read_text(), project / "rllab/envs/walk.py"
        assert used.endswith(f"{own}\n") and used != f"{own}\n"
    run("--seeds", "1", "--set", "N=7", "--out", "seeds", "plain.py")
    assert (project / "seeds/seed-1/x").read_text() == "7 0.13436424411240122\n"
