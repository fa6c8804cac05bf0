"""gymport's own versions are tested, also where this Python still has the modules."""

import importlib.util
import sys

import numpy as np
import pytest

from gymport.adapters import legacy_imports
from gymport.adapters.providers.removed.provider import PROVIDER


def ours(name):
    spec = PROVIDER.mirror_spec(name)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.mark.filterwarnings("ignore")
def test_each_of_them_imports():
    legacy_imports()
    assert all(importlib.import_module(root) for root in PROVIDER.roots)


def test_imp_loads_files_and_packages_with_the_old_behaviour(tmp_path, monkeypatch):
    imp = ours("imp")
    for name in "", "scenarios":
        monkeypatch.setitem(sys.modules, name, None)  # So that they are removed afterwards.
    (tmp_path / "scenarios").mkdir()
    (tmp_path / "scenarios" / "__init__.py").write_text("NAME = 'package'")
    (tmp_path / "tag.py").write_text("import array; X = array.array('b', [65]).tostring()")
    assert imp.load_source("", str(tmp_path / "tag.py")).X == b"A"
    found = imp.find_module("scenarios", [str(tmp_path)])
    assert imp.load_module("scenarios", *found).NAME == "package"
    with pytest.raises(ImportError):
        imp.find_module("nothing", [str(tmp_path)])


def test_pkg_resources():
    resources = ours("pkg_resources")
    assert resources.get_distribution("numpy").version == np.__version__
    assert resources.EntryPoint.parse("x=numpy:random.seed").load(False) is np.random.seed
    assert b"JSONDecoder" in resources.resource_string("json", "decoder.py")
    assert "pytest" in [x.name for x in resources.iter_entry_points("console_scripts")]
    with pytest.raises(resources.VersionConflict):
        resources.require("numpy<1")
    with pytest.raises(resources.DistributionNotFound):
        resources.get_distribution("no-such-thing")


def test_distutils(tmp_path):
    versions, truth = ours("distutils.version"), ours("distutils.util").strtobool
    assert (
        versions.LooseVersion("0.9.4") < "0.10" and versions.LooseVersion("1.2a").version[2] == "a"
    )
    assert versions.StrictVersion("1.0b1") < versions.StrictVersion("1.0") == "1.0.0"
    assert (truth("True"), truth("off")) == (1, 0)
    with pytest.raises(ValueError):
        truth("maybe")
    (tmp_path / "a").mkdir()
    (tmp_path / "a" / "file").touch()
    copied = ours("distutils.dir_util").copy_tree(str(tmp_path / "a"), str(tmp_path / "b"))
    assert copied == [str(tmp_path / "b" / "file")]
