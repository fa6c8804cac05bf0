"""`gymport run --python2`."""

import shutil

import pytest

from compat_tests.support import DATA, run_gymport


def run(folder, source, *flags):
    (folder / "main.py").write_text(source)
    return run_gymport("run", *flags, "main.py", cwd=folder)


def test_a_project_prints_what_python_2_printed_and_stays_as_it_is(tmp_path):
    project = shutil.copytree(DATA / "python2", tmp_path / "project")
    sources = {file: file.read_bytes() for file in project.rglob("*.py")}
    for _ in "converted", "cached":
        result = run_gymport("run", "--python2", "tour.py", cwd=project)
        assert result.stdout == (project / "tour.txt").read_text(), result.stderr
    assert {file: file.read_bytes() for file in project.rglob("*.py")} == sources


def test_dicts_and_sets_have_the_order_that_they_had(tmp_path):
    result = run(tmp_path, (DATA / "python2/orders.py").read_text())
    assert result.stdout == (DATA / "python2/orders.txt").read_text(), result.stderr


SMALL_MEANINGS = r"""
import json, os, random
import numpy as np
import commented, stats
print np.divide(7, 2), np.true_divide(7, 2), np.uint8(200) / 1 + 100, 0777L, stats.mean([1, 2])
print isinstance(np.int64(1), (int, long)), isinstance(np.int32(1), int), json.dumps(np.int64(1))
with open("pixel.raw", "wb") as out:
    out.write(chr(200) + "\xc8")
print os.path.getsize("pixel.raw"), ord(chr(200)), chr(200) == "\xc8", len("\\xc8")
names = {}
execfile("conf.py", {}, names)
print names["sizes"], commented.word
print >>open("result.txt", "w"), "best", 12.5
print open("result.txt").read(),
random.seed(0)
q = {"up": 0.0, "down": 0.0, "left": 0.0, "right": 0.0}
print [random.choice(list(q)) for _ in range(4)]
"""


def test_small_meanings(tmp_path):
    (tmp_path / "conf.py").write_text("buffer = 1000\nsizes = [buffer]\n")
    (tmp_path / "commented.py").write_bytes(b'# coding: utf-8\n# caf\xe9\nword = "ok"\n')
    (tmp_path / "stats.py").write_text("def mean(x: list): return sum(x) / len(x)\n")
    result = run(tmp_path, SMALL_MEANINGS, "--python2")
    assert result.stdout.splitlines() == [
        "3 3.5 300 511 1.5",
        "True False 1",
        "2 200 True 4",
        "[1000] ok",
        "best 12.5",
        "['left', 'left', 'right', 'right']",
    ], result.stderr


def test_cached_code_notices_that_a_folder_has_become_a_package(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/first.py").write_text("import beside")
    (tmp_path / "parts/beside.py").touch()
    assert run(tmp_path, "import parts.first", "--python2").returncode
    (tmp_path / "parts/__init__.py").touch()
    assert not run(tmp_path, "import parts.first", "--python2").returncode


ARRAYS = """
import multiprocessing
import numpy as np

def half(n):
    return n / 2

if __name__ == "__main__":
    counts = alias = np.arange(4)
    counts /= 2
    print alias.tolist(), (np.arange(3) / 2).tolist(), np.int64(7) / 2, (np.ones(1) / 2).tolist()
    print multiprocessing.get_context("spawn").Pool(1).map(half, [7])
"""


def test_arrays_and_workers_divide_as_they_did(tmp_path):
    result = run(tmp_path, ARRAYS, "--python2")
    assert result.stdout == "[0, 0, 1, 1] [0, 0, 1] 3 [0.5]\n[3]\n", result.stderr


FLOATS = """
import math
import numpy as np

grid = np.zeros((2.0, 3))
grid[1.0, :math.floor(2.5)] += 1
print grid[1.5].tolist(), np.reshape([0.5, 1], (2.0, 1))[0], grid.reshape(6.0).size
print np.random.choice(9, 9 * 0.5).size, np.random.normal(0.5, 0, size=1.0), {1.5: "kept"}[3 / 2.]
"""


def test_numpy_takes_floats_as_sizes_and_indices(tmp_path):
    result = run(tmp_path, FLOATS, "--python2")
    assert result.stdout == "[1.0, 1.0, 0.0] [0.5] 6\n4 [0.5] kept\n", result.stderr


FAILING = """\
def norm((x, y)):
    print "a", \\
        "b"
    return x / y

print norm((1, 0))
"""


def test_a_traceback_has_the_users_lines(tmp_path):
    result = run(tmp_path, FAILING, "--python2")
    assert result.returncode == 1
    assert '"main.py", line 6, in <module>\n    print norm((1, 0))\n' in result.stderr
    assert '"main.py", line 4, in norm\n    return x / y\n' in result.stderr


def test_a_syntax_error_is_reported_at_its_own_line(tmp_path):
    result = run(tmp_path, "print 1\nx = = 2\n", "--python2")
    assert '"main.py", line 2' in result.stderr
    assert "SyntaxError" in result.stderr


def test_a_module_that_only_python_3_takes_keeps_its_meaning(tmp_path):
    (tmp_path / "newer.py").write_text("print(1 / 2, end='!')\n")
    (tmp_path / "newest.py").write_text("half = f'{1 / 2}'\n")
    result = run(tmp_path, "import newer, newest\nprint newest.half, 1 / 2\n", "--python2")
    assert result.stdout == "0.5!0.5 0\n", result.stderr


def test_without_the_flag_the_error_in_a_module_names_it(tmp_path):
    (tmp_path / "old.py").write_text("print 'hello'\n")
    result = run(tmp_path, "__import__('old'); print(end='')\n")
    assert result.returncode == 1
    assert "gymport run --python2" in result.stderr


@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_other_line_ends_and_a_byte_order_mark_are_read(tmp_path, newline):
    lines = "\ufeffif 1:", "\tprint 'é', 7 / 2"
    (tmp_path / "main.py").write_bytes(newline.join(lines).encode())
    result = run_gymport("run", "--python2", "main.py", cwd=tmp_path)
    assert result.stdout == "é 3\n", result.stderr
