import sys

import pytest

from gymport.adapters.imports import restore_imports


@pytest.fixture(autouse=True)
def imports_as_they_were(monkeypatch):
    """Loading `file.py:Class` switches the old module names on, and adds to the search path."""
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield
    restore_imports()
