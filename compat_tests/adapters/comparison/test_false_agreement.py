"""What must not be called agreement, and what must be named."""

import json

import pytest

from gymport.adapters.comparison import compare
from gymport.adapters.comparison.columns import is_time
from gymport.adapters.runs.record import Record, write_record
from gymport.common.errors import UsageError

RETURN = "Iteration,AverageReturn"


def log(folder, rows, header=RETURN, **files):
    folder.mkdir(parents=True)
    lines = (",".join(map(str, [step, *row])) for step, row in enumerate(rows))
    (folder / "progress.csv").write_text("\n".join([header, *lines]) + "\n")
    for name, settings in files.items():
        (folder / f"{name}.json").write_text(json.dumps(settings))
    return folder


def line(slope=1, offset=0, *more, rows=20):
    return [(slope * step + offset, *more) for step in range(rows)]


def verdict_of(*runs, **options):
    (verdict,) = compare(*runs, **options).verdicts
    return verdict


def test_one_bad_row_does_not_set_the_margin(tmp_path):
    for side, levels in {"old": (950, 1000, 1050), "new": (300, 500, 700)}.items():
        for level in levels:
            log(tmp_path / side / str(level), [(-3000,), *line(0, level, rows=29)])
    assert verdict_of(tmp_path / "old", tmp_path / "new").outcome != "agree"


def test_a_run_does_not_agree_with_itself(tmp_path):
    run = log(tmp_path / "run", line())
    (tmp_path / "link").symlink_to(run)
    for other in run, run / "progress.csv", tmp_path / "link":
        verdict = verdict_of(run, other)
        assert verdict.outcome == "cannot tell" and "on both sides" in verdict.reason


@pytest.mark.parametrize(
    "first, second",
    [(["nan"] * 2, [""] * 2), ([""] * 2, [""] * 2), ([1, "nan"], [1, "nan"]), (["inf"], ["inf"])],
)
def test_what_is_no_number_does_not_agree(tmp_path, first, second):
    verdict = verdict_of(log(tmp_path / "a", zip(first)), log(tmp_path / "b", zip(second)))
    assert verdict.outcome == "cannot tell" and "AverageReturn" in verdict.reason


def test_gaps_and_zeros_are_named(tmp_path):
    header = RETURN + ",Rare,Unused,LossBefore"
    old = log(tmp_path / "old", [(1, "", "", 3e-17), (2, 5, "", -1e-17)], header)
    new = log(tmp_path / "new", [(1, "", "", -2e-17), (2, 5, "", 0)], header)
    verdict = verdict_of(old, new)
    assert verdict.outcome == "agree" and "in 3 columns" in verdict.reason
    assert "Empty: Unused. Zero but for rounding: LossBefore. With gaps: Rare." in verdict.reason


@pytest.mark.parametrize("rate", [1e-5, 1e-9])
def test_the_tolerance_follows_a_column_of_small_numbers(tmp_path, rate):
    slow, same, fast = (
        log(tmp_path / str(x), line(1, 0, rate * x), RETURN + ",lr") for x in (1, 1.00001, 5)
    )
    assert [one.outcome for one in compare(slow, same, fast).verdicts] == ["agree", "differ"]


def test_the_length_of_an_episode_is_no_clock(tmp_path):
    runs = [log(tmp_path / str(x), line(x, 9), "episode,duration") for x in (0, 40)]
    assert verdict_of(*runs).column == "duration"


def test_counters_alone_are_refused(tmp_path):
    runs = [log(tmp_path / str(x), line(x), "Epoch,Time") for x in (1, 2)]
    with pytest.raises(UsageError, match="count as clocks: Time"):
        compare(*runs)


def test_the_clocks_of_rlkit_and_garage():
    clocks = ["time/saving (s)", "time/data storing (s)", "(Previous) Eval Time (s)", "EnvExecTime"]
    results = ["evaluation/env_infos/time", "Evaluation/Time", "Survival Time (s)", "TotalEnvSteps"]
    assert list(filter(is_time, clocks + results)) == clocks


@pytest.mark.parametrize("loss", ["nan", "", "diverged"])
def test_a_column_that_one_group_lacks_numbers_for(tmp_path, loss):
    for seed in range(5):
        log(tmp_path / "old" / str(seed), line(10, seed, 1.0), RETURN + ",Loss")
        log(tmp_path / "new" / str(seed), line(10, seed, loss), RETURN + ",Loss")
    verdict = verdict_of(tmp_path / "old", tmp_path / "new")
    assert verdict.outcome == "cannot tell" and "Loss" in verdict.reason
    assert verdict_of(tmp_path / "old", tmp_path / "new", ignore=["loss"]).outcome == "agree"


@pytest.mark.parametrize("is_seed_known", [True, False])
def test_repeats_of_a_seed_are_one_sample(tmp_path, is_seed_known):
    for repeat in range(3):
        for seed, side in enumerate(["old", "new"]):
            noise, variant = (repeat / 100, {"seed": seed}) if is_seed_known else (0, {})
            log(tmp_path / side / str(repeat), line(1, seed * 0.3 + noise), variant=variant)
    verdict = verdict_of(tmp_path / "old", tmp_path / "new")
    assert verdict.outcome == "cannot tell" and "1 and 1 seeds" in verdict.reason


def test_a_stopped_run_is_named_and_cuts_no_other(tmp_path):
    for seed in range(5):
        log(tmp_path / "old" / str(seed), line(1, seed / 100, rows=30))
        log(tmp_path / "new" / str(seed), line(1 / 3, 5 + seed / 100, rows=30))
    log(tmp_path / "new" / "stopped", line(1 / 3, 5, rows=3))
    verdict = verdict_of(tmp_path / "old", tmp_path / "new")
    assert verdict.outcome == "differ" and "stopped has 3 rows" in verdict.reason
    assert verdict.intervals[0]["reference"] == pytest.approx(14.52)


def test_a_run_that_logged_nothing_is_named(tmp_path):
    for seed in range(3):
        for side in "old", "new":
            log(tmp_path / side / str(seed), line(1, seed / 100), variant={"seed": seed})
    assert verdict_of(tmp_path / "old", tmp_path / "new").outcome == "agree"
    (log(tmp_path / "new" / "crashed", [], variant={"seed": 4}) / "progress.csv").unlink()
    verdict = verdict_of(tmp_path / "old", tmp_path / "new")
    assert verdict.outcome == "cannot tell" and "crashed" in verdict.reason


def in_params(folder, rows, size, seed):
    log(folder, rows, params={"seed": seed, "json_args": {"algo": {"step_size": size}}})


def in_overrides(folder, rows, size, seed):
    log(folder / "logs", rows)
    write_record(folder, Record(overrides={"step_size": str(size)}, seed=seed))


def in_arguments(folder, rows, size, seed):
    program = ["train.py", "--step-size", str(size), f"--seed={seed}", "--out", str(folder)]
    write_record(log(folder, rows), Record(program=program))


@pytest.mark.parametrize("write", [in_params, in_overrides, in_arguments])
def test_settings_whose_results_have_swapped_differ(tmp_path, write):
    for side, slopes in {"old": (1, 2), "new": (2, 1)}.items():
        for size, slope in zip((0.01, 0.05), slopes, strict=True):
            for seed in range(3):
                write(tmp_path / side / f"{size}-{seed}", line(slope, seed / 100), size, seed)
    verdicts = compare(tmp_path / "old", tmp_path / "new").verdicts
    assert [one.outcome for one in verdicts] == ["differ", "differ"]
    assert verdicts[1].other.endswith("step_size=0.05)")


def test_one_run_for_each_env_is_no_group_of_seeds(tmp_path):
    for side, offsets in {"old": (0, 0.1, 0.2), "new": (0.2, 0, 0.1)}.items():
        for env, offset in zip(("Ant", "Hopper", "Swimmer"), offsets, strict=True):
            log(tmp_path / side / env, line(1, offset), variant={"env": env})
    assert compare(tmp_path / "old", tmp_path / "new").outcome == "differ"
