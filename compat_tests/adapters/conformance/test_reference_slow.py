"""Recording a trajectory, and comparing with it later."""

import json
import pickle

import numpy as np
import pytest
from gymnasium import spaces

from gymport.adapters.conformance import check_conformance, reference, run_checks
from gymport.common.errors import UsageError

from .walks import LATE, WALKS, GymnasiumWalk


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    path = tmp_path_factory.mktemp("check") / "walk.json"
    check_conformance(GymnasiumWalk, record=path, episodes=2, seed=4)
    return path


def against(path, target=GymnasiumWalk, settings=None, **options):
    return run_checks(target, settings, against=path, episodes=1, max_steps=2, **options)["against"]


@pytest.mark.parametrize("api", ["gymnasium", "gym 0.21", "gym 0.9"])
def test_a_port_to_another_api_is_confirmed_with_the_files_seed(recording, api):
    assert against(recording, WALKS[api]).remark.startswith("Every number is equal")


def test_a_late_change_is_located(recording):
    found = against(recording, settings={"fault": "leaves its space"}).fault
    assert (found.episode, found.step, found.field) == (1, LATE, "observation[1]")
    assert (found.expected, found.actual) == ("37.0", "101.0")
    assert "recorded from GymnasiumWalk" in found.fix


def test_a_change_within_the_tolerance_is_stated(recording):
    settings = {"fault": "float64"}
    assert "differ by up to" in against(recording, settings=settings).remark
    assert against(recording, settings=settings, tolerance=0).fault.step == LATE


def test_the_actions_come_from_the_file(recording, tmp_path):
    document = json.loads(recording.read_text())
    document["episodes"][1][5][0] ^= 1
    (tmp_path / "edited.json").write_text(json.dumps(document))
    found = against(tmp_path / "edited.json").fault
    assert (found.episode, found.step) == (2, 5)


def test_nested_values_keep_their_types(tmp_path):
    class Rich(GymnasiumWalk):
        action_space = spaces.Dict(
            move=spaces.Tuple([spaces.Discrete(2), spaces.Box(0, 1, (2, 2), np.float32)])
        )

        def step(self, action):
            side, force = action["move"]
            assert (type(action["move"]), force.dtype) == (tuple, np.float32)
            *results, _ = super().step(side)
            return *results, {"force": force.copy(), "far": -np.inf, "env": self, 3: "é"}

    check_conformance(Rich, record=tmp_path / "rich.json", episodes=1, max_steps=5)
    json.loads((tmp_path / "rich.json").read_text(), parse_constant=pytest.fail)
    assert against(tmp_path / "rich.json", Rich).status == "passed"


@pytest.mark.parametrize("fault", ["raises", "entropy"])
def test_a_bad_run_leaves_the_last_recording(recording, fault):
    before = recording.read_bytes()
    report = run_checks(GymnasiumWalk, {"fault": fault}, record=recording, episodes=1)
    assert (report.passed, report["record"].status) == (False, "skipped")
    assert recording.read_bytes() == before


def test_only_a_recording_is_replaced(tmp_path):
    (tmp_path / "env.py").write_text("precious")
    with pytest.raises(UsageError, match="is no recording"):
        run_checks(GymnasiumWalk, record=tmp_path / "env.py")
    assert (tmp_path / "env.py").read_text() == "precious"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 2}, "Upgrade gymport"),
        ({"format": "other"}, "no recording"),
        ({"seed": -1}, "damaged"),
        ({"episodes": []}, "damaged"),
        ({"episodes": [[[1, 2]]]}, "damaged"),
        ({"episodes": [[[None, {"array": ["|O8", [1], "AAAAAAAAAAA="]}, 0, 0, 0, None]]]}, "kind"),
        ({"episodes": [[[None, {"array": ["<f8", [10**12], ""]}, 0, 0, 0, None]]]}, "damaged"),
        ({"versions": {"numpy": 2}}, "damaged"),
    ],
)
def test_a_damaged_or_newer_file_is_refused(recording, tmp_path, change, message):
    (tmp_path / "bad.json").write_text(json.dumps(json.loads(recording.read_text()) | change))
    with pytest.raises(UsageError, match=message):
        against(tmp_path / "bad.json")


@pytest.mark.parametrize("content", [b"", b"[" * 10**5, pickle.dumps(print)], ids=len)
def test_another_kind_of_file_is_refused(tmp_path, content):
    (tmp_path / "other").write_bytes(content)
    with pytest.raises(UsageError, match="no recording"):
        against(tmp_path / "other")


def test_the_size_limit_holds_both_ways(recording, tmp_path, monkeypatch):
    monkeypatch.setattr(reference, "MAX_FILE_BYTES", 1000)
    with pytest.raises(UsageError, match="is over"):
        against(recording)
    with pytest.raises(UsageError, match="fewer steps"):
        run_checks(GymnasiumWalk, record=tmp_path / "long.json", episodes=1)
    assert list(tmp_path.iterdir()) == []
