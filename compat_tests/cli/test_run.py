import sys

import pytest

from gymport.adapters.imports import restore_imports
from gymport.cli.main import execute


@pytest.fixture
def run(tmp_path, monkeypatch):
    def run_source(source, *arguments, name="old.py"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(source)
        return execute(["run", name, *arguments])

    monkeypatch.chdir(tmp_path)
    restore_imports()
    yield run_source
    restore_imports()


def test_the_script_is_main_and_gets_every_argument(run, capsys):
    source = "import sys, rllab.spaces; print(__name__, sys.argv)"
    assert run(source, "--help", "-m", "--gym-api", "x") == 0
    assert capsys.readouterr().out == "__main__ ['old.py', '--help', '-m', '--gym-api', 'x']\n"


@pytest.mark.parametrize("code, status", [("", 0), ("3", 3), ("'bad luck'", 1)])
def test_exit_status_passes_through(run, code, status):
    assert run(f"import sys; sys.exit({code})") == status


@pytest.mark.parametrize("error", ["ValueError", "ImportError", "EOFError", "BrokenPipeError"])
def test_the_scripts_own_exception_gives_its_traceback(run, capsys, error):
    assert run(f"x = 1\nraise {error}('mine')") == 1
    lines = capsys.readouterr().err.splitlines()
    assert lines[1] == '  File "old.py", line 2, in <module>' and lines[-1] == f"{error}: mine"


@pytest.mark.parametrize(
    "source, named",
    [
        ("import rllab, theano; theano.function()", "theano"),
        ("import rllab.misc.ext as e; e.new_graph()", "rllab.misc.ext.new_graph"),
    ],
)
def test_what_is_not_provided_is_one_line(run, capsys, source, named):
    assert run(f"\n{source}") == 2
    _, choice, line = capsys.readouterr().err.splitlines()
    assert choice == "gymport: using the built-in rllab."
    assert f"does not provide {named}." in line and line.endswith("(old.py, line 2)")


@pytest.mark.parametrize("arguments", [["nowhere.py"], ["-m", "no.where"], ["."]])
def test_a_missing_script_is_one_line(run, capsys, arguments):
    assert execute(["run", *arguments]) == 2
    assert "There is no" in capsys.readouterr().err


def test_a_copy_of_rllab_above_the_script_is_found(run, tmp_path):
    (tmp_path / "rllab").mkdir()
    (tmp_path / "rllab" / "__init__.py").touch()
    (tmp_path / "rllab" / "extra.py").write_text("STATUS = 7")
    source = "import sys, rllab.extra; sys.exit(rllab.extra.STATUS)"
    assert run(source, name="launchers/old.py") == 7


def test_a_module_can_be_run(run, tmp_path):
    (tmp_path / "old_package").mkdir()
    (tmp_path / "old_package" / "__init__.py").write_text("STATUS = 5")
    (tmp_path / "old_package" / "go.py").write_text(
        "from . import STATUS\nraise SystemExit(STATUS)"
    )
    assert execute(["run", "-m", "old_package.go"]) == 5
    del sys.modules["old_package"]


@pytest.mark.parametrize(
    "flags, message",
    [
        ("--seeds 4-0", "not a list of seeds"),
        ("--seeds 0-999999999", "at most 5,000"),
        ("--seeds 1 --seed 1", "not both"),
        ("--out results", "folder of --seeds"),
        ("--resume", "Add --seeds"),
        ("--jobs 2 --ray local", "Leave out --jobs"),
        ("--set steps=3", "matches nothing"),
    ],
)
def test_flags_that_do_not_fit_run_nothing(run, tmp_path, capsys, flags, message):
    (tmp_path / "old.py").write_text("open('ran', 'w')")
    assert execute(["run", *flags.split(), "old.py"]) == 2
    assert message in capsys.readouterr().err and len(list(tmp_path.iterdir())) == 1
