import importlib
import sys

import pytest

from compat_tests.adapters.providers.rllab_hosted.project import write
from gymport.adapters import legacy_imports
from gymport.adapters.hook import rllab_choice
from gymport.adapters.hook.rllab_choice import hosted_rllab
from gymport.adapters.imports import restore_imports
from gymport.cli.main import execute
from gymport.common.errors import UsageError

WHOSE = "from rllab.envs.base import Env; print(Env.__module__)"
OURS, THEIRS = "gymport.adapters.rllab.api.base\n", "rllab.envs.base\n"


@pytest.fixture(autouse=True)
def fresh(monkeypatch):
    """The stand-in project builds no graph, so here the extra need not be installed."""
    monkeypatch.setattr(rllab_choice, "has_extra", lambda: True)
    restore_imports()
    yield
    restore_imports()


def test_auto_hosts_a_copy_above_the_script_and_says_so_once(project, capsys):
    script = write(project / "deep" / "down" / "go.py", f"import sandbox; {WHOSE}")
    assert execute(["run", str(script)]) == 0
    out, err = capsys.readouterr()
    assert (out, err.splitlines()[1:]) == (THEIRS, [f"gymport: hosting the rllab in {project}."])


def test_auto_hosts_a_copy_that_the_script_puts_on_its_path(project, tmp_path, capsys):
    script = write(tmp_path / "go.py", f"import sys; sys.path.append({str(project)!r}); {WHOSE}")
    assert execute(["run", str(script)]) == 0 and capsys.readouterr().out == THEIRS


def test_without_a_whole_copy_the_built_in_one_serves(tmp_path, capsys):
    write(tmp_path / "rllab" / "envs" / "mine.py", "")
    script = write(tmp_path / "go.py", f"import rllab.envs.mine; {WHOSE}")
    assert execute(["run", str(script)]) == 0 and capsys.readouterr().out == OURS


def test_builtin_can_be_asked_for(project, capsys):
    assert execute(["run", "--rllab", "builtin", str(write(project / "go.py", WHOSE))]) == 0
    assert capsys.readouterr().out == OURS


@pytest.mark.parametrize("below", ["", "rllab"])
def test_a_path_names_the_root_or_the_package(project, below):
    search_path = list(sys.path)
    legacy_imports(rllab=project / below)
    assert importlib.import_module("rllab.envs.walk").STRIDE == 1 and hosted_rllab() == project
    restore_imports()
    assert sys.path == search_path and "rllab" not in sys.modules


def test_without_the_extra_a_path_is_refused_and_auto_names_it(project, monkeypatch, capsys):
    monkeypatch.setattr(rllab_choice, "has_extra", lambda: False)
    script = str(write(project / "go.py", WHOSE))
    assert execute(["run", "--rllab", str(project), script]) == 2
    assert rllab_choice.INSTALL_COMMAND in capsys.readouterr().err
    assert execute(["run", script]) == 2
    printed = capsys.readouterr()
    assert printed.out == "" and rllab_choice.INSTALL_COMMAND in printed.err


@pytest.mark.parametrize("name", ["nowhere", "scripts"])
def test_a_folder_without_a_copy_is_refused(project, name):
    with pytest.raises(UsageError, match="no copy of rllab"):
        legacy_imports(rllab=project / name)


def test_two_rllabs_never_mix(project, monkeypatch):
    legacy_imports()
    importlib.import_module("rllab.spaces")
    with pytest.raises(UsageError, match="cannot mix"):
        legacy_imports(rllab=project)
    monkeypatch.syspath_prepend(project)
    legacy_imports(rllab="auto")
    with pytest.raises(UsageError, match=r"base\.py differs"):
        importlib.import_module("rllab.envs.base")


@pytest.mark.parametrize("owner", ["template", "me"])
def test_the_personal_config_is_never_written_and_counts_if_it_is_there(project, owner):
    personal = project / "rllab" / "config_personal.py"
    if owner == "me":
        personal.write_text("OWNER = 'me'")
    legacy_imports(rllab=project)
    assert owner == importlib.import_module("rllab.config").OWNER
    assert personal.exists() == (owner == "me")


@pytest.mark.parametrize("folder", ["extra", "extra-master", "mine/sandbox/extra"])
def test_an_add_on_need_not_sit_in_the_clone(project, tmp_path, capsys, folder):
    write(tmp_path / folder / "algos" / "safe.py", "from sandbox.extra.limits import LIMIT")
    write(tmp_path / folder / "limits.py", "LIMIT = 7")
    source = "from sandbox.extra.algos.safe import LIMIT; print(LIMIT)"
    script = write(tmp_path / folder / "runs" / "go.py", source)
    assert execute(["run", "--rllab", str(project), str(script)]) == 0
    assert capsys.readouterr().out == "7\n"
