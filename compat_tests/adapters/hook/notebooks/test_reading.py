"""What is read from a notebook without running it."""

import json

import pytest

from compat_tests.support import framework
from gymport.adapters.hook.notebooks.installs import installs
from gymport.adapters.hook.notebooks.reading import read_notebook
from gymport.adapters.hook.reading.requirements import from_commands
from gymport.common.errors import UsageError

from .books import write_notebook


@pytest.fixture
def book(tmp_path):
    framework("nbformat")
    return tmp_path / "lesson.ipynb"


def requirements_of(notebook):
    listed = from_commands(notebook.shell_script)
    return [x.name + "".join(f"[{extra}]" for extra in x.extras) + x.specifier for x in listed]


@pytest.mark.parametrize(
    "command, named",
    [
        ("pip install gym==0.17.3 box2d", ["gym==0.17.3", "box2d"]),
        ("pip3 -q install 'gym[atari]<0.20' > /dev/null 2>&1", ["gym[atari]<0.20"]),
        ("{sys.executable} -m pip install -U -r requirements.txt ptan", ["ptan"]),
        ("conda install -y -c pytorch pytorch=0.4.1", ["torch==0.4.1"]),
        ("pip install six;pip install gym==0.9.4; ls", ["six", "gym==0.9.4"]),
        ("pip install git+https://github.com/openai/gym.git@v0.21.0", ["gym==0.21.0"]),
        ("pip install gym-0.9.4.tar.gz requirements.txt", []),
        ("cd gym && pip install -e .", []),
        ("pip -q install ./python", []),
        ("pip uninstall -y tensorflow", []),
        ("sudo apt-get -qq -y install xvfb", []),
        ("python setup.py develop", []),
    ],
)
def test_install_commands(book, command, named):
    assert installs(command)
    assert requirements_of(read_notebook(write_notebook(book, f"!{command}"))) == named


def test_a_name_for_conda_is_not_taken_for_one_on_pypi(book):
    notebook = read_notebook(write_notebook(book, "%conda install swig\n%pip install box2d"))
    assert [x.name for x in from_commands(notebook.shell_script) if not x.is_conda] == ["box2d"]


@pytest.mark.parametrize("command", ["pip list", "mkdir install", "python adapt update", "ls pip"])
def test_other_commands(command):
    assert not installs(command)


def test_the_script_needs_no_ipython_and_its_lines_lead_back_to_the_cells(book):
    cells = [
        "%matplotlib inline\n%tensorflow_version 1.x\nif True:\n    !pip install gym==0.9.4",
        "",
        "%%bash\npip install \\\n  ptan==0.4",
        "%%time\n\nfrom __future__ import division\n%time total = 2 + 3\nmarked = total",
    ]
    notebook = read_notebook(write_notebook(book, *cells, language_info={"version": "3.6.4"}))
    exec(notebook.script, names := {})
    assert names["marked"] == 5 and notebook.python == "3.6.4"
    assert (
        notebook.place(notebook.script.split("\n").index("marked = total") + 1) == "cell 4, line 5"
    )
    assert requirements_of(notebook) == ["tensorflow==1.15.2", "gym==0.9.4", "ptan==0.4"]


@pytest.mark.parametrize("version", [2, 3])
def test_earlier_formats(book, version):
    cell = {"cell_type": "code", "input": ["import gym\n", "x = 1"], "outputs": [], "metadata": {}}
    book.write_text(
        json.dumps({"metadata": {}, "nbformat": version, "worksheets": [{"cells": [cell]}]})
    )
    assert read_notebook(book).cells[0].code.split() == ["import", "gym", "x", "=", "1"]


@pytest.mark.parametrize("text", ["", "<!DOCTYPE html>", '{"cells": [', "[]", '{"nbformat": 9}'])
def test_what_is_no_notebook_is_refused(book, text):
    book.write_text(text)
    with pytest.raises(UsageError, match="not a whole notebook"):
        read_notebook(book)


def test_a_notebook_with_nothing_to_run_is_refused(book):
    with pytest.raises(UsageError, match="no cell with code"):
        read_notebook(write_notebook(book, " \n"))
    book.write_text(book.read_text().replace('"code"', '"Code"'))
    with pytest.raises(UsageError, match="unknown type 'Code'"):
        read_notebook(book)
    with pytest.raises(UsageError, match="in julia"):
        read_notebook(write_notebook(book, "1", language_info={"name": "julia"}))
