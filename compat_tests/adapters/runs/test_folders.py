"""A launcher's job meets a folder that is in use, or was."""

import os
import threading
from contextlib import ExitStack
from pathlib import Path

import pytest

from gymport.adapters.rllab.api import logger
from gymport.adapters.runs import folders
from gymport.adapters.runs.record import read_record
from gymport.adapters.runs.tasks import current_sweep
from gymport.common.errors import UsageError
from gymport.common.jobs import Job, Options, TaskFailed

EARLIER = {"progress.csv": "rows", "itr_7.pkl": "weights", "videos/1.mp4": "film", "notes": "mine"}


@pytest.fixture(autouse=True)
def in_a_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def fill(folder, files):
    for name, text in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text)
    for path in Path(folder).rglob("*"):
        os.utime(path, (1e9, 1e9))


def held(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {x.relative_to(folder).as_posix(): x.read_text() for x in files if x.suffix != ".json"}


def write_rows(job):
    Path(job.log_dir, "progress.csv").write_text(job.exp_name)


def launch(name, folder, runner=write_rows, **options):
    return current_sweep().start([Job(name, folder, b"", Options(**options))], runner)


def test_each_earlier_run_moves_aside_whole(capsys):
    fill("data/run", EARLIER)
    Path("data/run/config.yaml").write_text("just written")
    launch("second", "data/run")
    assert held("data/run") == {"progress.csv": "second", "config.yaml": "just written"}
    assert str(Path("data/.earlier/run-1")) in capsys.readouterr().err
    launch("third", "data/run")
    assert held("data/.earlier/run-1") == EARLIER
    assert held("data/.earlier/run-2")["progress.csv"] == "second"
    assert held("data/run") == {"progress.csv": "third"}
    assert read_record(Path("data/.earlier/run-2")).status == "finished"


def test_a_folder_without_a_run_stays_as_it_is():
    fill("run", {"expert.pkl": "input"})
    launch("new", "run")
    assert held(".") == {"run/expert.pkl": "input", "run/progress.csv": "new"}


def test_the_projects_own_folder_keeps_its_sources():
    fill(".", {"train.py": "code", "progress.csv": "rows", "debug.log": "log"})
    launch("new", ".")
    (earlier,) = Path(".earlier").iterdir()
    assert held(earlier) == {"progress.csv": "rows", "debug.log": "log"}
    assert Path("train.py").read_text() == "code"


def test_only_a_snapshot_in_the_folder_goes_on_there():
    fill("run", EARLIER)
    launch("first", "run", resume_from="run/itr_7.pkl")
    launch("second", "run", resume_from="run/itr_7.pkl")
    assert held("run") == EARLIER | {"progress.csv": "second"}
    assert read_record(Path("run")).continues["status"] == "finished"
    launch("other", "run", resume_from="elsewhere/params.pkl")
    assert held("run") == {"progress.csv": "other"}


def test_two_runs_at_once_get_two_folders():
    both = threading.Barrier(2, timeout=30)

    def wait_and_write(job):
        both.wait()
        write_rows(job)

    threads = [threading.Thread(target=launch, args=(x, "run", wait_and_write)) for x in "ab"]
    for step in threading.Thread.start, threading.Thread.join:
        list(map(step, threads))
    assert {held("run")["progress.csv"], held("run-2")["progress.csv"]} == {"a", "b"}


def test_a_run_that_is_going_on_is_not_resumed():
    fill("run", EARLIER)
    with ExitStack() as other, pytest.raises(UsageError, match="still going on"):
        assert folders.try_to_hold(Path("run"), other)
        launch("second", "run", resume_from="run/itr_7.pkl")
    assert os.listdir() == ["run"] and held("run") == EARLIER


def test_the_record_says_how_the_run_ended():
    def interrupt(job):
        assert read_record(Path(job.log_dir)).status == "running"
        raise KeyboardInterrupt

    assert len(launch("a", "failed", lambda job: TaskFailed("no wheel"))) == 1
    assert read_record(Path("failed")).error == "no wheel"
    with pytest.raises(KeyboardInterrupt):
        launch("b", "interrupted", interrupt)
    for status in "failed", "interrupted":
        assert read_record(Path(status)).status == status


def test_a_script_that_sets_up_the_logger_itself_keeps_earlier_results(monkeypatch):
    monkeypatch.setattr(logger, "_state", logger._State())
    fill("run", EARLIER)
    logger.add_tabular_output("run/progress.csv")
    logger.set_snapshot_dir("run")
    assert Path("run/itr_7.pkl").exists()  # The script may yet load it.
    for itr in 0, 1:
        logger.save_itr_params(itr, {})
    assert held(".earlier/run-1") == {"progress.csv": "rows", "itr_7.pkl": "weights"}
    assert sorted(path.name for path in Path("run").glob("itr*")) == ["itr_0.pkl", "itr_1.pkl"]
