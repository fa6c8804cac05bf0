import importlib
import importlib.util

import pytest

from gymport.adapters.imports import legacy_imports, restore_imports
from gymport.adapters.legacy import settings

if importlib.util.find_spec("pytensor") is None:
    collect_ignore_glob = ["test_*.py"]


@pytest.fixture(scope="module")
def theano():
    """As a program that uses no rllab gets it."""
    restore_imports()
    legacy_imports()
    settings.current.uses_rllab = False
    return importlib.import_module("theano")
