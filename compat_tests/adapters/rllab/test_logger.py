import csv
import enum
import json
import re

import joblib
import numpy as np
import pytest

from gymport.adapters.rllab.api import logger
from gymport.common.errors import UsageError


class Colour(enum.Enum):
    RED = 1


def dump(**values):
    for key, value in values.items():
        logger.record_tabular(key, value)
    logger.dump_tabular()


def test_lines_have_a_time_and_the_prefixes(tmp_path, capsys):
    logger.add_text_output(tmp_path / "new" / "debug.log")
    with logger.prefix("[a] "), logger.prefix("b | "):
        logger.log("hello")
    logger.set_log_tabular_only(True)
    logger.log("silent")
    text = (tmp_path / "new" / "debug.log").read_text()
    assert re.fullmatch(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d{6} \S+ \| \[a\] b \| hello\n", text)
    assert capsys.readouterr().out == text


def test_values_stay_under_their_headers(tmp_path):
    logger.add_tabular_output(tmp_path / "progress.csv")
    dump(a=1, b=np.float64(0.1))
    dump(b=20, c=5, a=10)
    dump()
    dump(c=-6)
    assert (tmp_path / "progress.csv").read_bytes() == b"a,b,c\r\n1,0.1,\r\n10,20,5\r\n,,-6\r\n"
    assert logger.tabular_history()[-1] == {"c": "-6"}


@pytest.mark.parametrize("keep_rows, expected", [(0, ["a", "9"]), (2, ["a", "0", "1", "9"])])
def test_reopening_keeps_only_the_rows_asked_for(tmp_path, keep_rows, expected):
    path = tmp_path / "progress.csv"
    logger.add_tabular_output(path)
    for row in range(3):
        dump(a=row)
    logger.remove_tabular_output(path)
    logger.add_tabular_output(path, keep_rows=keep_rows)
    dump(a=9)
    assert path.read_text().split() == expected


def test_a_respelt_header_does_not_split_a_column(tmp_path):
    (tmp_path / "progress.csv").write_text("LOSS AFTER,mine\n1,good\n")
    logger.add_tabular_output(tmp_path / "progress.csv", keep_rows=1)
    dump(LossAfter=2)
    assert (tmp_path / "progress.csv").read_text().split() == ["LossAfter,mine", "1,good", "2,"]


def test_text_is_never_a_formula(tmp_path):
    logger.add_tabular_output(tmp_path / "progress.csv")
    dump(note="=1+1", low=-np.inf, list="a,\nb")
    with (tmp_path / "progress.csv").open(newline="") as file:
        assert list(csv.reader(file))[1] == ["'=1+1", "-inf", "a,\nb"]


def test_statistics():
    with logger.tabular_prefix("Eval"):
        logger.record_tabular_misc_stat("X", [1, 1, 4])
    logger.record_tabular_misc_stat("Y", [], placement="front")
    logger.dump_tabular()
    (row,) = logger.tabular_history()
    assert list(row)[:6] == [
        *(f"EvalX{name}" for name in ("Average", "Std", "Median", "Min", "Max")),
        "AverageY",
    ]
    assert (row["EvalXAverage"], row["EvalXMedian"], row["MaxY"]) == ("2.0", "1.0", "nan")


@pytest.mark.parametrize(
    "mode, files",
    [
        ("all", {"itr_0.pkl": 0, "itr_1.pkl": 1, "itr_2.pkl": 2}),
        ("gap", {"itr_0.pkl": 0, "itr_2.pkl": 2}),
        ("last", {"params.pkl": 2}),
        ("none", {}),
    ],
)
def test_snapshot_modes(tmp_path, mode, files):
    logger.set_snapshot_dir(str(tmp_path))
    logger.set_snapshot_mode(mode)
    logger.set_snapshot_gap(2)
    for itr in range(3):
        logger.save_itr_params(itr, {"itr": itr})
    assert {path.name: joblib.load(path)["itr"] for path in tmp_path.iterdir()} == files


def test_an_unknown_snapshot_mode_is_refused_at_once():
    with pytest.raises(UsageError, match="Did you mean 'last'"):
        logger.set_snapshot_mode("lasts")


def test_variant_file(tmp_path):
    variant = {"kind": dict, "colour": Colour.RED, "read": json.loads, "sizes": np.arange(2)}
    logger.log_variant(tmp_path / "variant.json", variant)
    assert json.loads((tmp_path / "variant.json").read_text()) == {
        "kind": {"$class": "builtins.dict"},
        "colour": {"$enum": f"{__name__}.Colour.RED"},
        "read": "json.loads",
        "sizes": [0, 1],
    }


def test_assigning_rllabs_private_variables_takes_effect(tmp_path):
    logger._snapshot_dir, logger._snapshot_mode = tmp_path, "last"
    logger.save_itr_params(0, {})
    assert (tmp_path / "params.pkl").is_file() and logger._snapshot_mode == "last"
