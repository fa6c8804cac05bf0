"""The expected values are those of NumPy 1.15 and SciPy 1.1 on Python 3.6."""

import importlib
import io
import pickle
import sys
import traceback

import numpy as np
import pytest

from compat_tests.support import run_gymport
from gymport.adapters import legacy_imports
from gymport.adapters.hook.compiling import compile_source
from gymport.adapters.imports import restore_imports

IMPORTS = (
    "import math, random, numpy as np; from numpy import asarray as arr; one = np.array([2.5])"
)
# Before 1.24, NumPy still has behaviour of its own for these lines, with warnings.
pytestmark = pytest.mark.filterwarnings("ignore")
refuses_ragged = pytest.mark.skipif(
    np.lib.NumpyVersion(np.__version__) < "1.24.0", reason="this NumPy makes ragged arrays itself"
)


@pytest.fixture(autouse=True)
def old_imports():
    restore_imports()
    legacy_imports(pins={"python": "3.6", "numpy": "1.15", "scipy": "1.1"})
    yield
    restore_imports()


def value_of(source):
    *statements, last = source.split("; ")
    names = {}
    text = "\n".join([IMPORTS, *statements, f"result = {last}"])
    exec(compile_source(text.encode(), "old.py"), names)
    return names["result"]


@pytest.mark.parametrize(
    "source, expected",
    [
        ("float(one), int(one), math.floor(one)", (2.5, 2, 2)),
        ("list(map(float, [one]))", [2.5]),
        ("'%.2f %d %s' % (one, one, one)", "2.50 2 [2.5]"),
        ("a = np.zeros(2); a[0] = one; a[1] += one[None]; a.tolist()", [2.5, 2.5]),
        ("a = np.zeros((1, 2)); a[0, 1], b = one, 0; a.tolist()", [[0, 2.5]]),
        ("a = [0]; a[0] = one; a[0].shape", (1,)),
        ("a = np.zeros(1, object); a[0] = [1, 2]; a[0]", [1, 2]),
        ("np.array([[1]], copy=False).tolist()", [[1]]),
        ("np.array(one, copy=False) is one", True),
        ("arr([[1, 2], [3]]).tolist()", [[1, 2], [3]]),
        ("np.array([(np.zeros(3), 1, False)], copy=False).shape", (1, 3)),
        ("np.array([one, 1.0]).dtype.kind", "O"),
        ("np.array([one, 1.0], dtype=float).tolist()", [2.5, 1]),
        ("np.array([one, 1.0]).astype(float).tolist()", [2.5, 1]),
        ("len(np.random.RandomState(0).choice([[1, 2], [3]]))", 2),
        ("np.stack(x for x in [one, one]).shape", (2, 1)),
        ("np.sum(x for x in [1, 2])", 3),
        ("np.linspace(0, 1, 3.7).tolist()", [0, 0.5, 1]),
        ("np.fromstring(b'ab', dtype='uint8').flags.writeable", True),
        ("np.arange(2, dtype='uint8').tostring(), np.arange(3).ptp()", (b"\0\1", 2)),
        ("1 if np.ones(2) == 'text' or np.ones(2) == [] or np.ones(2) in ('a', 'b') else 0", 0),
        ("1 if np.ones(2) != str(3) and np.ones(2) != None else 0", 1),
        ("random.seed(np.int64(3)); random.random() == random.Random(3).random()", True),
        ("random.sample({4}, 1), random.randint(2.0, 2.0)", ([4], 2)),
        ("names = {}; exec('x = float(one)', {'one': one}, names); names", {"x": 2.5}),
        ("np.find_common_type([], ['int8', 'float32']).name", "float32"),
        ("import fractions; fractions.gcd(4, -6)", -2),
    ],
)
def test_old_lines_give_what_they_gave(source, expected):
    assert value_of(source) == expected


@refuses_ragged
@pytest.mark.parametrize(
    "source", ["np.array([1, one])", "np.float32([1, one])", "np.concatenate([[1, one], []])"]
)
def test_one_element_arrays_after_a_number_count_as_numbers(source):
    result = value_of(source)
    assert result.dtype.kind == "f" and result.tolist() == [1, 2.5]


@pytest.mark.parametrize(
    "source, error",
    [
        ("float(np.ones(2))", TypeError),
        ("int('x')", ValueError),
        ("a = np.zeros(2); a[0] = np.ones(2); a", ValueError),
        ("a = np.zeros(2); a[5] = one; a", IndexError),
        ("np.array([[1, 2], [3]], dtype=float)", ValueError),
        ("'%d' % 'x'", TypeError),
        ("a, i = np.zeros(2), [[5]]; a[i]", IndexError),
        ("a = {}; a[len('')] += 1; a", KeyError),
        ("one + np.ones((2, 2)) * np.ones(3)", ValueError),
        ("open('no such file', 'rU')", FileNotFoundError),
        ("(1).tostring()", AttributeError),
    ],
)
def test_what_was_an_error_is_one_on_the_projects_line(source, error):
    with pytest.raises(error) as caught:
        value_of(source)
    frames = traceback.extract_tb(caught.tb)
    assert [x.lineno for x in frames if x.filename == "old.py"] in ([2], [3])
    assert sys.version_info < (3, 11) or frames[-1].filename == "old.py"


VALID = """
import enum, marshal, types
class Grid:
    def fill(self, depth):
        return depth and self.fill(depth - 1)
assert Grid().fill(700) == 0

Statistic = enum.Enum("Statistic", "mean ptp")
match Statistic.ptp:
    case Statistic.ptp:
        pass

names = {}
exec("rate = float('1e-3')\\nfor i in [1]: rate += abs(i) * 2", names)
assert list(names) == ["__builtins__", "rate", "i"], list(names)
exec("rate = float(2)", {"__builtins__": {"float": float}})

def settings(rate, table):
    table[rate] += abs(rate) * 2
    return locals()
assert list(settings(0, [1])) == ["rate", "table"]

count = 1
def counted():
    global count
    count += 10
    return 1
def twice():
    global count
    count += counted()
    return count + counted()
assert twice() == 3

class Level(enum.IntEnum):
    LOW = 1
    HIGH = LOW + abs(-1)
assert len(Level) == 2

# Keras stores a lambda in this way.
assert types.FunctionType(marshal.loads(marshal.dumps((lambda x: x[0] + 1).__code__)), {})([1]) == 2
"""


def test_valid_code_keeps_its_meaning():
    exec(compile_source(VALID.encode(), "valid.py"), {})


def test_a_warning_names_the_projects_line():
    with pytest.warns(RuntimeWarning) as caught:
        value_of("np.ones(1, 'f') / np.zeros(1)[0]")
    assert (caught[0].filename, caught[0].lineno) == ("old.py", 2)


def test_async_and_await_were_names():
    assert value_of("def f(async=0, await=1): return async + await; f(async=2)") == 3
    assert value_of("dict(async=True)") == {"async": True}


def test_a_very_long_sum_still_compiles():
    assert value_of(" + ".join(["one[0]"] * 600)) == 1500


def test_a_line_is_evaluated_once_and_in_order():
    source = "seen = []; note = lambda x: seen.append(type(x).__name__) or x; "
    source += "note(np.zeros(1))[note(0)] = note([one])[0]; seen"
    assert value_of(source) == ["list", "ndarray", "int"]


def test_modules_are_rewritten_in_memory_and_only_for_old_imports(tmp_path, monkeypatch):
    source = (
        '"""Doc."""\nfrom __future__ import division\nimport numpy\nx = numpy.stack(iter([[1]]))'
    )
    (tmp_path / "old_module.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    for number in "1", "1", "2":  # Compiled, from the cache, and edited within the same second.
        (tmp_path / "old_module.py").write_text(source.replace("1", number))
        module = importlib.import_module("old_module")
        del sys.modules["old_module"]
        assert module.__doc__ == "Doc." and module.x.tolist() == [[int(number)]]
    restore_imports()
    (tmp_path / "plain.py").write_text("x = float(1)")
    importlib.invalidate_caches()
    assert "__gymport__" not in vars(importlib.import_module("plain"))
    del sys.modules["plain"]
    assert [x.suffixes[-2] for x in tmp_path.glob("__pycache__/old_module*")] == [".opt-gymport"]


def test_a_spawned_worker_rewrites_the_script_too(tmp_path):
    (tmp_path / "old.py").write_text(
        "import array, multiprocessing as mp\n"
        "def work(): print(array.array('b', [65]).tostring())\n"
        "if __name__ == '__main__': p = mp.get_context('spawn').Process(target=work); p.start()"
    )
    assert run_gymport("run", "old.py", cwd=tmp_path).stdout == "b'A'\n"


def test_scipys_moved_and_image_functions():
    import scipy.misc

    assert scipy.misc.logsumexp([0, 0]) == pytest.approx(np.log(2)) and scipy.zeros(1) == 0
    ramp = np.arange(16.0).reshape(4, 4)
    assert scipy.misc.imresize(ramp, 0.5).tolist() == [[61, 88], [167, 194]]
    assert scipy.misc.imresize(np.eye(2, dtype=bool), 1.0).tolist() == [[255, 0], [0, 255]]
    assert scipy.misc.imresize(np.zeros((4, 6, 3), "uint8"), (2, 5), "nearest").shape == (2, 5, 3)
    file = io.BytesIO()
    scipy.misc.imsave(file, ramp, "png")
    assert np.array_equal(scipy.misc.imread(file), ramp * 17)


def test_the_levels_of_a_contour_plot_can_be_removed_and_pickled():
    from matplotlib.figure import Figure

    axes = Figure().gca()
    contours = axes.contour(np.add.outer(range(5), range(5)), [2, 4, 6])
    drawn = [*contours.collections, *axes.clabel(contours)]
    assert len(contours.collections) == 3 and contours.collections[0].get_paths()
    axes, drawn = pickle.loads(pickle.dumps((axes, drawn)))
    for artist in drawn:
        artist.remove()
    assert not axes.collections and not axes.texts


def test_other_names_of_matplotlib():
    import matplotlib.cm
    import matplotlib.style
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    canvas = FigureCanvasAgg(Figure((1, 1), 10))
    assert canvas.figure.gca(projection="3d") is canvas.figure.gca(projection="3d")
    canvas.figure.clear()
    canvas.draw()
    assert canvas.tostring_rgb() == b"\xff" * 300 and matplotlib.cm.get_cmap("jet", 4).N == 4
    with matplotlib.style.context("seaborn-darkgrid"):
        assert matplotlib.rcParams["axes.grid"]
