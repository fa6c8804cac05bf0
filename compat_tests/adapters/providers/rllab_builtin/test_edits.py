import importlib

import pytest

from compat_tests.adapters.hook.projects import write
from gymport.adapters.hook import rllab_choice
from gymport.adapters.imports import legacy_imports, restore_imports
from gymport.adapters.providers.rllab_builtin import edits
from gymport.common.errors import UsageError

CLIPPING = "def discount_return(rewards, discount):\n    return min(1.0, rewards[0])\n"
PART = {"rllab/__init__.py": "", "rllab/misc/__init__.py": "", "rllab/misc/special.py": CLIPPING}
WHOLE = PART | {"rllab/core/__init__.py": "", "rllab/envs/__init__.py": ""}


@pytest.fixture
def project(tmp_path, monkeypatch):
    """As in an install without the rllab extra."""

    def start(files, **flags):
        write(tmp_path, files)
        monkeypatch.syspath_prepend(tmp_path)
        legacy_imports(**flags)

    monkeypatch.setattr(rllab_choice, "has_extra", lambda: False)
    restore_imports()
    yield start
    restore_imports()


def test_a_project_with_some_modules_gets_those(project):
    project(PART)
    assert importlib.import_module("rllab.misc.special").discount_return([50.0], 0.5) == 1.0
    assert importlib.import_module("rllab.core.serializable").Serializable


def test_a_built_in_module_that_stood_on_an_edited_one_is_refused(project):
    project(PART)
    with pytest.raises(UsageError, match=r"special\.py differs.*algos\.trpo.*--rllab a clone"):
        importlib.import_module("rllab.algos.trpo")


@pytest.mark.parametrize(
    ("file", "module"),
    [
        ("rllab/misc/special.py", "rllab.misc.special"),
        ("rllab/core/lasagne_layers.py", "rllab.policies.gaussian_mlp_policy"),
        ("rllab/envs/box2d/models/cartpole.xml.mako", "rllab.envs.box2d.cartpole_env"),
        ("rllab/spaces/dict.py", "rllab.spaces.dict"),
    ],
)
def test_an_edited_copy_is_refused_with_the_install(project, file, module):
    project(WHOLE | {"rllab/misc/special.py": "", file: "CHANGED = True\n"})
    with pytest.raises(UsageError, match=f"{file.rpartition('/')[2]} differs.*--extra rllab"):
        importlib.import_module(module)


def test_the_user_can_still_ask_for_the_built_in_one(project):
    project(WHOLE, rllab="builtin")
    assert importlib.import_module("rllab.misc.special").discount_return([50.0], 0.5) == 50.0


def test_a_stock_file_is_no_edit_however_it_was_saved(project, monkeypatch):
    stock = edits.Stock(edits.digest(CLIPPING.encode()), [])
    monkeypatch.setitem(edits.stock(), "rllab.misc.special", stock)
    project(WHOLE | {"rllab/misc/special.py": "\ufeff# Mine\r\n" + CLIPPING.replace("\n", " \r\n")})
    assert importlib.import_module("rllab.misc.special").discount_return([50.0], 0.5) == 50.0


def test_float32_is_refused(project, monkeypatch):
    project({})
    monkeypatch.setenv("THEANO_FLAGS", "device=cpu,floatX=float32")
    with pytest.raises(UsageError, match="floatX=float32, and the built-in rllab"):
        importlib.import_module("rllab.policies.gaussian_mlp_policy")
    import theano

    theano.config.floatX = "float64"
    with pytest.raises(UsageError, match=r"theano\.config asks for floatX=float32"):
        theano.config.floatX = "float32"
