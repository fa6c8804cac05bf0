import importlib
import importlib.util

import pytest

from gymport.adapters.hook import settings
from gymport.adapters.imports import legacy_imports, restore_imports

if importlib.util.find_spec("pytensor") is None:
    collect_ignore_glob = ["test_*.py"]


@pytest.fixture(scope="module")
def theano():
    """As a program that uses no rllab gets it."""
    restore_imports()
    legacy_imports()
    settings.decide(uses_rllab=False)
    return importlib.import_module("theano")
