"""Which runs `compare` finds, and which column it takes for the return."""

import pytest

from gymport.adapters.comparison import compare


def write_run(folder):
    folder.mkdir(parents=True)
    (folder / "progress.csv").write_text("Iteration,AverageReturn,Loss\n0,1.5,3\n1,2.5,2\n")
    return folder


def test_a_linked_run_is_found_and_a_loop_of_links_adds_none(tmp_path):
    runs = tmp_path / "runs"
    write_run(runs / "here")
    (runs / "linked").symlink_to(write_run(tmp_path / "elsewhere"))
    (runs / "loop").symlink_to(runs)
    found = [run.name for group in compare(runs).groups for run in group.runs]
    assert found == [str(runs / "here"), str(runs / "linked")]


@pytest.mark.parametrize("columns", [["Loss"], ["Loss", "AverageReturn"]])
def test_the_first_column_named_stands_for_the_return(tmp_path, columns):
    runs = write_run(tmp_path / "a"), write_run(tmp_path / "b")
    assert compare(*runs, columns=columns).main_column == "Loss"
