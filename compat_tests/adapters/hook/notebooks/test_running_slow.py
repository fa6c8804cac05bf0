"""Notebooks under `gymport run`, and cells in a running IPython."""

import subprocess
import sys

from compat_tests.support import framework, run_gymport

from .books import write_notebook

framework("nbformat")

RAGGED = "print('ragged', np.array([[1], [2, 3]]).dtype)"


def test_the_cells_run_in_order_with_their_magics(tmp_path):
    (tmp_path / "lesson").mkdir()
    (tmp_path / "lesson" / "helper.py").write_text("NAME = 'beside'")
    book = write_notebook(
        tmp_path / "lesson" / "lesson.ipynb",
        "%load_ext gymport\n%matplotlib notebook\nimport gym, helper, os\nimport numpy as np",
        "!pip install gym==0.21.0 && touch installed\n%pip install gym\n!echo {helper.NAME}",
        "%%bash\napt-get install xvfb && touch installed\ntouch made",
        f"%%time\nEPISODES = 1000\n{RAGGED}",
        "%%capture\nprint('hidden')",
        "%env COLOUR=red\nprint(os.environ['COLOUR'], EPISODES)\n7;",
        "len(gym.make('CartPole-v0').reset())",
        "import matplotlib.pyplot as plt\nfrom IPython.display import clear_output\n"
        "for n in range(EPISODES):\n    clear_output(True)\n    plt.plot([0, n])\n    plt.show()",
        "plt.plot([1]); plt.figure(); plt.plot([2]);",
    )
    before = book.read_bytes()
    done = run_gymport("run", "--set", "EPISODES=3", book, cwd=tmp_path)
    lines = done.stdout.splitlines()
    assert done.returncode == 0, done.stderr
    assert {"beside", "ragged object", "red 3", "4"} <= {*lines} and not {"hidden", "7"} & {*lines}
    assert "Wall time" in done.stdout and done.stderr.count("skipped") == 3
    assert (book.parent / "made").exists() and not (book.parent / "installed").exists()
    figures = sorted(path.name for path in (book.parent / "lesson-figures").iterdir())
    assert figures == ["cell-8-1.png", "cell-9-1.png", "cell-9-2.png"]
    assert book.read_bytes() == before


def test_an_error_ends_the_run_and_names_its_cell(tmp_path):
    cells = "def divide(x):\n    return 1 / x", "%%time\n\ndivide(0)", "print('went on')"
    done = run_gymport("run", write_notebook(tmp_path / "a.ipynb", *cells))
    assert done.returncode == 1 and "went on" not in done.stdout
    assert 'a.ipynb, cell 2", line 3' in done.stderr and "return 1 / x" in done.stderr
    assert "IPython" not in done.stderr


def test_python_2_cells_share_what_they_take_from_the_future(tmp_path):
    cells = "print 1 / 2", "from __future__ import division", "print 1 / 2, range(2)"
    book = write_notebook(tmp_path / "a.ipynb", *cells, kernelspec={"name": "python2"})
    assert run_gymport("run", book).stdout.splitlines() == ["0", "0.5 [0, 1]"]


def test_a_name_from_an_earlier_cell_keeps_old_numpys_arithmetic(tmp_path):
    cells = (
        "import numpy as np\nlevel = np.uint8(200)",
        "total = level + 100\nlevel = 1\nprint(total)",
    )
    done = run_gymport(
        "run", "--pin", "numpy==1.19.5", write_notebook(tmp_path / "a.ipynb", *cells)
    )
    assert done.stdout == "300\n"


def test_the_extension_rewrites_the_cells_that_follow_until_it_is_unloaded(tmp_path):
    cells = [
        "import numpy as np",
        "%load_ext gymport",
        "import gym",
        RAGGED,
        "%unload_ext gymport",
        RAGGED,
    ]
    program = f"import IPython\n[*map(IPython.InteractiveShell.instance().run_cell, {cells})]"
    done = subprocess.run(
        [sys.executable, "-c", program],
        capture_output=True,
        text=True,
        env={"IPYTHONDIR": tmp_path},
    )
    assert done.stdout.count("ragged object") == 1 and "inhomogeneous" in done.stdout
