"""A resumed run never goes back or loses a row, whatever became of its progress file."""

import errno
import io
import os
from pathlib import Path

import pytest

from gymport.adapters.rllab.api.progress_file import ProgressFile
from gymport.adapters.rllab.experiments.launching.job import run_job
from gymport.adapters.rllab.experiments.launching.resuming import cut_back
from gymport.adapters.rllab.experiments.snapshots import open_snapshot
from gymport.common import pickling
from gymport.common.errors import UsageError
from gymport.common.jobs import Job, Options

from .parts import Drift, read_progress, small

CLEAN = ["Iteration,AverageReturn", "0,-4.5", "1,-3.25"]


class Dying(Drift):
    iterations_left = 0

    def log_diagnostics(self, paths):
        Dying.iterations_left -= 1
        if Dying.iterations_left < 0:
            raise RuntimeError("killed")


def run_until_killed(folder, iterations, **options):
    Dying.iterations_left = iterations
    task = pickling.dumps((lambda _: small(env=Dying(), n_itr=20).train(), None))
    with pytest.raises(RuntimeError, match="killed"):
        run_job(Job("run", str(folder), task, Options(seed=1, **options)))
    return list(read_progress(folder / "progress.csv")["Iteration"])


@pytest.mark.parametrize("mode", ["all", "last", "gap"])
def test_a_second_resume_goes_on_from_the_first(tmp_path, mode):
    last = str(tmp_path / "params.pkl")
    run_until_killed(tmp_path, 2, snapshot_mode="last")
    run_until_killed(tmp_path, 3, resume_from=last, snapshot_mode=mode, snapshot_gap=3)
    before = (tmp_path / "progress.csv").read_bytes()
    assert run_until_killed(tmp_path, 1, resume_from=last) == list(range(6))
    assert (tmp_path / "progress.csv").read_bytes().startswith(before)
    assert open_snapshot(last)["itr"] == 5
    assert not list(tmp_path.glob("*before-resume*"))


def test_a_params_file_that_was_left_behind_yields_to_later_snapshots(tmp_path):
    run_until_killed(tmp_path, 4)
    (tmp_path / "itr_1.pkl").rename(tmp_path / "params.pkl")
    os.utime(tmp_path / "params.pkl", (1, 1))
    assert run_until_killed(tmp_path, 1, resume_from=str(tmp_path / "params.pkl")) == [*range(5)]


def test_going_back_on_purpose_keeps_the_later_rows_in_a_copy(tmp_path):
    run_until_killed(tmp_path, 4)
    before = (tmp_path / "progress.csv").read_bytes()
    assert run_until_killed(tmp_path, 1, resume_from=str(tmp_path / "itr_0.pkl")) == [0, 1]
    assert (tmp_path / "progress.csv.before-resume-1").read_bytes() == before


@pytest.mark.parametrize(
    "saved",
    [
        "Iteration,AverageReturn\n3,-1\n1,-3.25\n2,-2\n0,-4.5\n",
        "Iteration;AverageReturn\r\n0;-4,5\r\n1;-3,25\r\n",
        'Iteration,AverageReturn\n0,"-4,5"\n1,"-3,25"',
        "\ufeffITERATION\tAverage Return\n\n0\t-4.5\n1\t-3.25\n2\t-2\n",
        "My run\nIteration,AverageReturn\n0,-4.5\n,\n1,-3.25\n",
        ",Iteration,AverageReturn\n0,0,-4.5\n1,1,-3.25\n",
        "Iteration,AverageReturn\n0,-4.5\n1,-3.25\n1",
    ],
    ids=["sorted", "semicolons", "commas", "letter case", "title", "pandas", "cut off"],
)
def test_a_file_as_people_save_it_gives_the_clean_one(tmp_path, saved):
    progress = tmp_path / "progress.csv"
    progress.write_text(saved, encoding="utf-8")
    cut_back(progress, 2)
    assert progress.read_text().split() == CLEAN


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        ("Iteration,A\n0,1\n".encode("utf-16"), "not UTF-8"),
        (b"Iteration,A\n0,1\nmean,1\n", "'mean', which is not a number"),
        (b"Iteration,A\n0,1\n1,1,my note\n", "more cells than the header"),
        (b"Iteration,A,A\n0,1,2\n", "column 3 needs a name of its own"),
    ],
)
def test_a_file_that_cannot_be_read_is_left_as_it_is(tmp_path, saved, cause):
    (tmp_path / "progress.csv").write_bytes(saved)
    with pytest.raises(UsageError, match=rf"progress\.csv.*{cause}"):
        cut_back(tmp_path / "progress.csv", 1)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [saved]


def test_rows_that_were_missing_already_get_a_notice(tmp_path, capsys):
    (tmp_path / "progress.csv").write_text("Iteration;AverageReturn\n0;-4\n")
    assert cut_back(tmp_path / "progress.csv", 2) == [{"Iteration": "0", "AverageReturn": "-4"}]
    assert "ends at iteration 0 and goes on at 2" in capsys.readouterr().err


def test_columns_that_the_user_added_stay(tmp_path):
    progress = tmp_path / "progress.csv"
    progress.write_text("Note;Iteration;loss\nlooks good, so far;0;1,5\n")
    ProgressFile(progress, len(cut_back(progress, 1))).add({"Iteration": "1", "Loss": "2.5"})
    assert progress.read_text().splitlines() == [
        "Note,Iteration,Loss",
        '"looks good, so far",0,1.5',
        ",1,2.5",
    ]


def test_a_full_disk_leaves_no_half_row(tmp_path, monkeypatch):
    class Filling(io.FileIO):
        def write(self, text):
            super().write(text[:3].encode())
            raise OSError(errno.ENOSPC, "No space left on device")

    progress = ProgressFile(tmp_path / "progress.csv")
    progress.add({"Iteration": "0", "AverageReturn": "-4.5"})
    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", lambda path, mode, **_: Filling(path, mode))
        with pytest.raises(UsageError, match=r"progress\.csv.*No space"):
            progress.add({"Iteration": "1", "AverageReturn": "-3.25"})
    assert (tmp_path / "progress.csv").read_text().split() == CLEAN[:2]
