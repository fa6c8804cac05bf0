import json
import os
import signal
import subprocess
import time

import pytest

from compat_tests.support import GYMPORT, run_gymport, wait_for_file
from gymport.adapters.runs.record import find_record, read_record

# Its folders have the time in their names. A task waits for ever if a file tells it to.
LAUNCHER = """
import os, time
import numpy as np
from rllab.misc import ext, logger
from rllab.misc.instrument import VariantGenerator, run_experiment_lite

def task(variant):
    for itr in range(3):
        logger.record_tabular("Iteration", itr)
        logger.record_tabular("AverageReturn", variant["rate"] * itr + np.random.rand())
        logger.dump_tabular()
        if os.path.exists("hang-%s-%s" % (ext.get_seed(), variant["rate"])):
            open("hanging", "w").close()
            time.sleep(600)

generator = VariantGenerator()
generator.add("rate", [1, 20])
for variant in generator.variants():
    run_experiment_lite(task, variant=variant, seed=77)
"""
SEEDED = """
import numpy as np
from rllab.misc import ext
from rllab.misc.instrument import run_experiment_lite
from rllab.sampler.stateful_pool import singleton_pool
SEED = 3
np.random.seed(100)

def task(_):
    draws = [np.random.rand(), *singleton_pool.run_each(lambda _: np.random.rand())]
    for seed_again in ext.set_seed, np.random.seed:
        seed_again(SEED)
        draws.append(np.random.rand())
    print(*draws)

run_experiment_lite(task, log_dir="out", %s)
"""
SCRIPT = """
import os, random, sys
import helper
random.seed(5)
MONITOR = "~/monitor"
if os.path.exists("fail-%s" % sys.argv[1]):
    raise ValueError("no good")
print("drew", random.random())
for path in "save/model.txt", os.path.join(os.path.dirname(helper.__file__), "log.txt"):
    with open(path, "a") as file:
        file.write("%s %s" % (open("data/input.txt").read(), sys.argv[1]))
"""


def runs(folder):
    """The rows of each run that is not hidden, by its seed and its rate."""
    found = []
    for table in folder.rglob("progress.csv"):
        if ".earlier" not in table.parts:
            rate = json.loads((table.parent / "variant.json").read_text())["rate"]
            found.append((find_record(table).seed, rate, table.read_text()))
    return sorted(found)


def succeeds(*arguments, cwd):
    done = run_gymport(*arguments, cwd=cwd)
    assert done.returncode == 0, done.stderr
    return done


def stopped(folder, how, *flags):
    """Start the launcher, and stop it once a task hangs."""
    with subprocess.Popen([GYMPORT, "run", *flags, "sweep.py"], cwd=folder) as process:
        wait_for_file(folder / "hanging", process)
        process.send_signal(how)
    for marker in folder.glob("hang*"):
        marker.unlink()
    return process.returncode


@pytest.fixture
def project(tmp_path):
    (tmp_path / "sweep.py").write_text(LAUNCHER)
    return tmp_path


def test_a_killed_sweep_is_resumed_to_the_runs_of_a_serial_one(project):
    succeeds("run", "--seeds", "0-4", "--out", "serial", "sweep.py", cwd=project)
    serial = runs(project / "serial")
    assert [run[:2] for run in serial] == [(seed, rate) for seed in range(5) for rate in (1, 20)]
    assert len({rows for _, _, rows in serial}) == 10

    flags, out = ("--seeds", "0-4", "--jobs", "2"), project / "gymport-runs" / "sweep"
    (project / "hang-2-20").touch()
    stopped(project, signal.SIGKILL, *flags)
    time.sleep(1)  # Its tasks notice.
    records = {file: file.read_text() for file in out.glob("*/data/*/*/*/gymport.json")}
    finished = {file: text for file, text in records.items() if '"finished"' in text}
    assert 0 < len(finished) < len(records)
    succeeds("run", *flags, "--resume", "sweep.py", cwd=project)
    assert runs(out) == serial
    assert all(file.read_text() == text for file, text in finished.items())
    assert all("AverageReturn" in x.with_name("output.log").read_text() for x in finished)
    assert sorted(os.listdir(project)) == ["gymport-runs", "serial", "sweep.py"]
    compared = run_gymport("compare", out, cwd=project).stdout
    assert "rate=1" in compared and "rate=20" in compared


def test_a_launchers_own_tasks_stop_on_ctrl_c_and_resume_with_their_stack(project):
    (project / "hang-77-20").touch()
    assert stopped(project, signal.SIGINT, "--jobs", "2", "--pin", "torch==0.4.1") == 130
    records = [read_record(folder) for folder in sorted(project.glob("data/*/*/*"))]
    assert records[1].status == "interrupted"
    done = run_gymport("run", "--resume", "--pin", "torch==1.0", "sweep.py", cwd=project)
    assert done.returncode == 2 and "torch 0.4.1" in done.stderr
    succeeds("run", "--resume", "sweep.py", cwd=project)
    assert [(seed, rate, rows.count("\n")) for seed, rate, rows in runs(project)] == [
        (77, 1, 4),
        (77, 20, 4),
    ]
    assert {read_record(x).stack.release("torch") for x in project.glob("data/*/*/e*")} == {"0.4.1"}


@pytest.mark.parametrize("own", ["seed=SEED, n_parallel=2", "n_parallel=1"])
def test_the_flag_gives_what_its_seed_gives_in_the_source(tmp_path, own):
    (tmp_path / "seeded.py").write_text(SEEDED % own)
    written, replaced, other = (
        succeeds("run", *flags, "seeded.py", cwd=tmp_path).stdout.splitlines()[-1]
        for flags in (["--set", "SEED=7"], ["--seed", "7"], ["--seed", "8"])
    )
    assert not set(replaced.split()) & set(other.split())
    assert replaced == written or "seed" not in own


def test_each_seed_of_a_plain_script_has_its_own_files(tmp_path):
    files = {"train.py": SCRIPT, "helper.py": "", "data/input.txt": "read", "fail-2": ""}
    files |= {"save/model.txt": "old ", "data/.gymportignore": ""}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    command = "run", "--seeds", "1,2", "--jobs", "2", "--resume", "train.py", "{seed}"
    done = run_gymport(*command, cwd=tmp_path)
    (out,) = (tmp_path / "gymport-runs").glob("train*")
    assert done.returncode == 1 and "seed-2 failed with ValueError: no good" in done.stderr
    assert "all seeds share ~/monitor." in done.stderr
    assert "Traceback" in (out / "seed-2/output.log").read_text()
    assert all((tmp_path / name).read_text() == text for name, text in files.items())

    (tmp_path / "fail-2").unlink()
    assert "leaving out" in succeeds(*command, cwd=tmp_path).stderr
    for seed, draw in (1, 0.13436424411240122), (2, 0.9560342718892494):  # Of random.seed(seed).
        folder = out / f"seed-{seed}"
        assert sorted(os.listdir(folder)) == ["gymport.json", "log.txt", "output.log", "save"]
        assert (folder / "save/model.txt").read_text() == f"old read {seed}"
        assert (folder / "output.log").read_text().endswith(f"drew {draw}\n")
        assert (read_record(folder).seed, read_record(folder).status) == (seed, "finished")
    assert not (tmp_path / "log.txt").exists()


def test_no_seed_works_in_a_folder_that_the_seeds_share(tmp_path):
    (tmp_path / ".git").mkdir()
    (shared := tmp_path / "data").mkdir()
    (shared / ".gymportignore").touch()
    for folder in tmp_path, shared:
        (folder / "write.py").write_text("open('written', 'w').close()")
    succeeds("run", "--seeds", "1,2", "write.py", cwd=shared)
    assert len(list(shared.glob("gymport-runs/*/seed-*/written"))) == 2
    done = run_gymport("run", "--seeds", "1,2", "../write.py", cwd=shared)
    assert done.returncode == 2 and "Start the program outside it" in done.stderr
    assert not (shared / "written").exists()


def test_the_record_says_what_ran(project):
    git = "git", "-c", "user.name=a", "-c", "user.email=a@example.com"
    for words in ["init", "-q"], ["add", "."], ["commit", "-qm", "First"]:
        subprocess.run([*git, *words], cwd=project, check=True)
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=project, text=True).strip()
    task = "import rllab.misc.logger, gymport.common.notices as n; n.remark('from the task')"
    (project / "sweep.py").write_text(LAUNCHER.replace("    for itr", f"    {task}\n    for itr"))
    command = ["run", "--pin", "gym==0.9.4", "--set", "rate=5", "sweep.py", "now"]
    done = run_gymport(*command, cwd=project, env=os.environ | {"API_KEY": "hidden-1234"})
    assert done.returncode == 0, done.stderr
    (file,) = project.rglob("gymport.json")
    record = find_record(file.with_name("params.pkl"))
    assert (record.command, record.seed) == (["gymport", *command], 77)
    assert record.stack.release("gym") == "0.9.4" and "--pin" in record.stack.parts["gym"].evidence
    assert record.commits == {"project": {"commit": commit, "modified": True}}
    assert record.overrides == {"rate": "5"} and "rate = [5]" in record.changed_places[0]
    assert {"from the task", "using the built-in rllab."} <= set(record.notices)
    assert {"python", "gymport", "numpy"} <= record.installed.keys()
    assert "hidden-1234" not in file.read_text()
