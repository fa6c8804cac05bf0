import copy
import json

import pytest

from compat_tests.support import DATA
from gymport.envs.registry import core_ids

from . import support_page
from .ways import OWN_CHECKS


@pytest.fixture
def cells():
    cell = {
        "versions": {"python": "3.11.4", "numpy": "1.23.5", "gymnasium": "0.28.1"},
        "results": {"rllab": dict.fromkeys(core_ids(), "passed")},
    }
    return {name: copy.deepcopy(cell) for name in ("bare", "gym23", "py313")}


def test_drift_and_a_missing_python_are_no_difference(cells):
    page = support_page.render(cells)
    cells["bare"]["versions"].update(python="3.11.9", numpy="2.9.1")
    del cells["py313"]
    assert support_page.differences(page, cells) == []


@pytest.mark.parametrize(
    "change",
    [
        lambda cells: cells.pop("gym23"),
        lambda cells: cells["gym23"]["versions"].update(numpy="1.23.4"),
        lambda cells: cells["py313"]["results"]["rllab"].update({"Platoon-v1": "failed"}),
        lambda cells: cells["bare"]["results"]["rllab"].pop("Platoon-v1"),
        lambda cells: cells["bare"]["results"].pop("rllab"),
    ],
)
def test_any_other_change_is_one(cells, change):
    page = support_page.render(cells)
    change(cells)
    assert support_page.differences(page, cells)


@pytest.mark.parametrize(("bonus", "status"), [(0, "passed"), (0.01, "failed")])
def test_a_cells_recording_is_really_played_again(cells, tmp_path, bonus, status):
    recording = json.loads((DATA / "check" / "platoon-v6.json").read_text())
    recording["episodes"][-1][-1][2] += bonus
    path = tmp_path / "gym23" / "trajectories" / "Platoon-v6.json"
    path.parent.mkdir(parents=True)
    path.write_text(json.dumps(recording))
    cells["gym23"]["results"][OWN_CHECKS] = {"Platoon-v6": "passed"}
    support_page.replay_recordings(tmp_path, cells)
    assert cells["gym23"]["results"]["replayed"] == {"Platoon-v6": status}
