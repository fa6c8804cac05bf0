"""`gymport compare`. The seeds in the data are TRPO runs on the puck, with 1,000 steps a batch."""

import json
import re
import shutil

import pytest

from compat_tests.support import DATA, framework
from gymport.adapters.comparison import compare
from gymport.adapters.comparison.columns import is_time
from gymport.cli.main import execute

RECORDED = DATA / "rllab" / "trpo_puck"
HEADER, *ROWS = (RECORDED / "progress.csv").read_text().splitlines()
SEEDS = DATA / "compare"


def run(folder, lines, **variant):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "progress.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")
    if variant:
        (folder / "variant.json").write_text(json.dumps(variant))
    return folder


def status(*arguments):
    return execute(["compare", *map(str, arguments)])


def test_one_changed_cell_is_found_with_both_values(tmp_path, capsys):
    cells = ROWS[7].split(",")
    earlier, cells[2] = float(cells[2]), "-1.5"
    changed = run(tmp_path, [HEADER, *ROWS[:7], ",".join(cells), *ROWS[8:]])
    assert status(RECORDED, changed, "--json") == 1
    printed = json.loads(capsys.readouterr().out)
    assert printed["verdict"] == "differ"
    assert printed["comparisons"][0]["difference"] == {
        "row": 8,
        "at": "Iteration 7",
        "column": "AverageReturn",
        "reference": earlier,
        "other": -1.5,
    }
    assert status(RECORDED, changed, "--ignore", "averagereturn") == 0


@pytest.mark.parametrize("value, outcome", [("1.00005", "agree"), ("1.0002", "differ")])
def test_the_tolerance_is_relative_to_one_plus_the_size(tmp_path, value, outcome):
    first, second = (run(tmp_path / x, ["Iteration,Loss", f"0,{x}"]) for x in ("1", value))
    assert compare(first, second).outcome == outcome
    assert compare(first, second, tolerance=1e-3).outcome == "agree"


@pytest.mark.parametrize(
    "lines, reason",
    [
        ([HEADER, *ROWS[:-1]], "has 20 rows, and .* 19"),
        ([line.rpartition(",")[0] for line in (HEADER, *ROWS)], "has no column dLoss"),
        ([HEADER, *ROWS[:-1], ROWS[-1].rpartition(",")[0]], "row 20 .* dLoss: .* against nan"),
    ],
)
def test_what_is_missing_is_never_agreement(tmp_path, lines, reason):
    for pair in (RECORDED, run(tmp_path, lines)), (tmp_path, RECORDED):
        assert compare(*pair).outcome == "differ"
    assert re.search(reason, compare(RECORDED, tmp_path).verdicts[0].reason)


def test_a_file_from_a_spreadsheet_gives_the_clean_result(tmp_path):
    rows = [row.replace(",", ";").replace(".", ",") for row in reversed(ROWS)]
    run(
        tmp_path, ["\ufeffPuck;;", "", HEADER.upper().replace(",", ";"), *rows[:3], ";;", *rows[3:]]
    )
    assert compare(RECORDED, tmp_path, tolerance=0).outcome == "agree"


@pytest.mark.parametrize(
    "name, text",
    [
        ("progress.txt", "Epoch\tAverageEpRet\tTime\n0\t20\t{0}\n1\t30\t{0}\n"),
        (
            "progress.csv",
            "time/fps,rollout/ep_rew_mean,time/total_timesteps\n{0},20,64\n{0},,128\n",
        ),
        (
            "progress.csv",
            "eprewmean,fps,misc/time_elapsed,misc/nupdates\nnan,{0},{0},1\n2,{0},9,2\n",
        ),
        ("0.monitor.csv", '#{{"t_start": {0}, "env_id": "A-v0"}}\nr,l,t\n9.0,9,{0}\n8.0,8,{0}\n'),
    ],
)
def test_other_loggers_agree_apart_from_their_clocks(tmp_path, name, text):
    for clock in "1", "7":
        (tmp_path / clock).mkdir()
        (tmp_path / clock / name).write_text(text.format(clock))
    result = compare(tmp_path / "1", tmp_path / "7")
    assert result.outcome == "agree" and result.left_out
    assert result.main_column in ("AverageEpRet", "rollout/ep_rew_mean", "eprewmean", "r")


def test_a_result_that_is_a_time_is_compared():
    clocks = ["ItrTime", "PolicyExecTime", "time-train", "Train Time (s)", "total/steps_per_second"]
    results = ["SurvivalTime", "time_to_breach", "% time spent exploring", "time/total_timesteps"]
    assert list(filter(is_time, clocks + results)) == clocks


def test_a_changed_step_size_is_told_from_changed_seeds():
    assert status(SEEDS / "old", SEEDS / "new") == 0
    (verdict,) = compare(SEEDS / "old", SEEDS / "larger").verdicts
    assert verdict.outcome == "differ"
    assert any(row["low"] > 0 for row in verdict.intervals if row["column"] == "MeanKL")


def test_one_folder_is_grouped_by_its_variants():
    result = compare(SEEDS)
    sizes = {group.name: len(group.runs) for group in result.groups}
    assert sizes == {"step_size=0.01": 10, "step_size=0.02": 5} and result.outcome == "differ"


def test_two_sweeps_are_matched_setting_by_setting(tmp_path):
    for name in "new", "larger":
        shutil.copytree(SEEDS / name, tmp_path / name)
    outcomes = {one.other: one.outcome for one in compare(SEEDS / "old", tmp_path).verdicts}
    assert outcomes == {
        f"{tmp_path} (step_size=0.01)": "agree", f"{tmp_path} (step_size=0.02)": "cannot tell"
    }  # fmt: skip


def test_few_seeds_a_short_run_or_a_narrow_margin_cannot_tell(tmp_path):
    assert compare(SEEDS / "old" / "[12]", SEEDS / "new").outcome == "cannot tell"
    assert compare(SEEDS / "old", SEEDS / "new", margin=0.001).outcome == "cannot tell"
    shutil.copytree(SEEDS / "new", tmp_path, dirs_exist_ok=True)
    run(tmp_path / "6", (tmp_path / "6" / "progress.csv").read_text().splitlines()[:-1])
    (verdict,) = compare(SEEDS / "old", tmp_path).verdicts
    assert verdict.outcome == "cannot tell" and "has 19 rows" in verdict.reason


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["nowhere"], "no file or folder nowhere"),
        ([RECORDED / "params.pkl"], "not UTF-8"),
        ([RECORDED, "--column", "AverageRetrun"], "Did you mean 'AverageReturn'"),
        ([RECORDED, "--group-by", "fiction"], "Did you mean 'friction'"),
        ([RECORDED, "--out", "a.jpg"], "has to end in .png"),
        ([RECORDED, "--tolerance", "nan"], "tolerance must be"),
    ],
)
def test_unusable_input(arguments, message, capsys):
    assert status(RECORDED, *arguments) == 2
    assert message in capsys.readouterr().err


def test_a_log_without_rows_is_unusable(tmp_path):
    assert status(run(tmp_path, [HEADER]), tmp_path) == 2


@pytest.mark.parametrize(
    "suffix, start", [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")]
)
def test_a_figure_is_written_whatever_the_verdict(tmp_path, suffix, start):
    assert status(SEEDS, "--out", tmp_path / f"a.{suffix}") == 1
    assert (tmp_path / f"a.{suffix}").read_bytes().startswith(start)


def test_the_page_holds_its_data_and_names_stay_text(tmp_path):
    framework("plotly")
    name = "</script><img src=x onerror=alert(1)>$data"
    for size in 1, 2:
        run(tmp_path / str(size), [f"Iteration,{name}", "0,1.5", "1,nan"], **{name: size})
    compare(tmp_path).save(tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert "<img src=x" not in page and "<script src" not in page
    data = json.loads(re.search(r'id="data">(.*?)</script>', page)[1])
    assert data["settings"] == [name] and [name, [1.5, None]] in data["runs"][0]["columns"]


def test_the_page_opens_on_the_column_that_differs_with_a_95_percent_band(tmp_path):
    framework("plotly")
    result = compare(SEEDS / "old", SEEDS / "larger")
    result.save(tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    data = json.loads(re.search(r'id="data">(.*?)</script>', page)[1])
    assert data["shown"] == [result.verdicts[0].column, "AverageReturn"]
    assert data["quantiles"][5 - 2] == pytest.approx(2.776, abs=1e-3)
