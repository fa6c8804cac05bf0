"""The part of the checks that depends on the versions installed. The rest runs in one cell."""

import pytest

from compat_tests.support import DATA
from gymport.adapters.conformance import reference, run_checks

from .walks import LATE, LENGTH, WALKS

FIXTURE = DATA / "check" / "platoon-v6.json"

every_api = pytest.mark.parametrize("api", WALKS)


@every_api
def test_a_sound_env_passes_and_its_api_is_named(api):
    report = run_checks(WALKS[api], episodes=3)
    assert report.passed, str(report)
    assert (report.api, report.episode_lengths) == (api, [LENGTH] * 3)
    skipped = {result.check for result in report.results if result.status == "skipped"}
    assert skipped == ({"goals"} if api == "gymnasium" else {"goals", "to_retro"})
    assert f"terminates at step {LENGTH}" in report["truncation"].remark


@every_api
@pytest.mark.parametrize(
    ("fault", "check"), [("leaves its space", "spaces"), ("none in info", "vectorising")]
)
def test_a_late_fault_is_found(api, fault, check):
    report = run_checks(WALKS[api], {"fault": fault}, episodes=1)
    assert {name: found.step for name, found in report.faults.items()} == {check: LATE}


def test_the_version_1_file_from_the_oldest_versions_is_confirmed():
    versions = reference.load_reference(FIXTURE).versions
    assert (versions["gymnasium"], versions["numpy"]) == ("0.28.1", "1.23.5")
    for settings, status in ({}, "passed"), ({"num_vehicles": 6}, "failed"):
        report = run_checks("Platoon-v6", settings, against=FIXTURE, episodes=1, max_steps=2)
        assert report["against"].status == status
