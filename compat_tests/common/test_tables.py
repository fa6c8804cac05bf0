import math

import pytest

from gymport.common.errors import UsageError
from gymport.common.tables import read_table

CLEAN = {"Iteration": [0, 1], "Average Return": [-1234.5, 1.25]}


def read(tmp_path, text):
    path = tmp_path / "progress.csv"
    path.write_text(text, encoding="utf-8", newline="")
    return read_table(path)


@pytest.mark.parametrize(
    "text",
    [
        "Iteration,Average Return\n0,-1234.5\n1,1.25\n",
        "\ufeffITERATION;average_return\r\n\r\n0;-1234,5\r\n;\r\n1;1,250\r\n",
        "sep=;\nMy run, second try;\nIteration;Average Return\n0;-1.234,5\n1;1,25\n",
        'Run,2024\n\nIteration,Average Return,Note\n0,"-1,234.5","a, b"\n1,1.250,\n',
        "Iteration\tAverage Return\r0\t-1234.5\r1\t1.25\r",
        ",Iteration,Average Return\n0,0,-1234.5\n1,1,1.25\n",
        "# Iteration AverageReturn\n0.000000e+00 -1.234500e+03\n1.000000e+00 1.250000e+00\n",
    ],
)
def test_every_way_of_saving_gives_the_clean_numbers(tmp_path, text):
    table = read(tmp_path, text)
    assert {name: table.numbers(table.place(name)) for name in CLEAN} == CLEAN


def test_empty_cells_and_text_are_told_apart(tmp_path):
    table = read(tmp_path, "a,b\n1,\n2,done\n3")
    empty, text, cut_off = table.numbers(1)
    assert math.isnan(empty) and text is None and math.isnan(cut_off)
    assert table.rows[4] == ["3"]


@pytest.mark.parametrize(
    "text, message",
    [
        ("a;b\n1;1,234\n", "row 2: the comma in '1,234' could mark decimals or thousands"),
        ("a,b\n1,2\n1,2,3\n", "row 3: it has more cells than the header"),
        ("1,2\n3,4\n", "no column has a name"),
    ],
)
def test_what_is_unclear_is_named(tmp_path, text, message):
    with pytest.raises(UsageError, match=message):
        read(tmp_path, text).numbers(1)
