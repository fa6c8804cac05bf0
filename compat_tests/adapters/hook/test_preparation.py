import dataclasses

import numpy as np
import pytest

from compat_tests.adapters.hook.projects import program
from gymport.adapters.hook import registry, settings, stack
from gymport.adapters.hook.changes import Change, changes_met
from gymport.adapters.hook.preparation import prepare
from gymport.adapters.hook.provider import Provider
from gymport.adapters.imports import restore_imports
from gymport.adapters.ray import project

CHANGE = Change(
    "numpy",
    "1.15",
    "It is marked.",
    undo=lambda patches: patches.after_import("numpy", lambda x: patches.replace(x, "mark", True)),
    met_by=("numpy.linalg.*", "Taxi-v?"),
)


@pytest.fixture(autouse=True)
def one_more_change(monkeypatch):
    restore_imports()
    provider = Provider()
    provider.changes = [CHANGE]
    monkeypatch.setattr(registry, "SOURCES", [*registry.SOURCES, lambda: [provider]])
    yield
    restore_imports()


def pinned(folder, release, code="import numpy"):
    return program(folder, {"main.py": code, "requirements.txt": f"numpy=={release}"})


def test_a_change_is_undone_for_as_long_as_the_stack_is_older(tmp_path, capsys):
    prepare(pinned(tmp_path, "1.14.5"))
    prepare(pinned(tmp_path, "1.14.5"))
    assert np.mark and CHANGE.applies and capsys.readouterr().err.count("NumPy 1.14.5") == 1
    prepare(pinned(tmp_path, "1.15.0"))
    assert not hasattr(np, "mark") and not CHANGE.applies


@pytest.mark.parametrize(
    ("code", "is_met"),
    [
        ("import numpy as np; np.linalg.svd", True),
        ("import numpy; make('Taxi-v2')", True),
        ("import numpy as np; np.zeros", False),
        ("make('Taxi-v2')", False),
    ],
)
def test_the_changes_that_a_program_can_meet(tmp_path, code, is_met):
    prepare(old := pinned(tmp_path, "1.14.5", code))
    assert (CHANGE in changes_met(stack.current(), old.words)) is is_met


def test_the_record_is_frozen():
    with pytest.raises(dataclasses.FrozenInstanceError):
        settings.current.local = True


def test_a_ray_task_gets_the_launchers_stack(tmp_path, monkeypatch):
    monkeypatch.setattr(project, "is_own_cluster", lambda: True)
    prepare(pinned(tmp_path, "1.14.5"))
    sent, launchers = project.current_project(), stack.current()
    restore_imports()
    with sent.entered():
        assert stack.current() == launchers and np.mark
    assert not hasattr(np, "mark")
