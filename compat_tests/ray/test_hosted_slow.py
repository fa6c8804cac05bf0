"""mode="ray" with a hosted rllab, on a cluster that is treated as other machines would be."""

from compat_tests.adapters.hosted.project import LAUNCHER, copy_project, write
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
