"""Finds the tests that every tox cell skipped. Each cell notes its outcomes through a plug-in."""

import json
import os
from pathlib import Path

from gymport.common.files import replacing

#: A skip whose reason holds one of these is the machine's doing, or that of a cell run by hand.
EXCUSES = ("GYMPORT_RLLAB_CLONE", "private namespaces", "OSMesa")


class Outcomes:
    def __init__(self):
        self.ran, self.skipped = set(), {}

    def pytest_collectreport(self, report):
        if report.skipped:
            self.skipped[report.nodeid] = report.longrepr[-1]

    def pytest_runtest_logreport(self, report):
        if report.skipped and not hasattr(report, "wasxfail"):
            self.skipped[report.nodeid] = report.longrepr[-1]
        elif report.when == "call":
            self.ran.add(report.nodeid)

    def pytest_sessionfinish(self):
        if folder := os.environ.get("GYMPORT_RESULTS"):
            with replacing(Path(folder, os.environ["TOX_ENV_NAME"], "outcomes.json")) as draft:
                draft.write_text(json.dumps({"ran": sorted(self.ran), "skipped": self.skipped}))


def skipped_everywhere(folder):
    """Each test, file or folder that some cell skipped and none ran, with its reason."""
    cells = [json.loads(file.read_text()) for file in folder.glob("*/outcomes.json")]
    ran = {test for cell in cells for test in cell["ran"]}
    files = {test.partition("::")[0] for test in ran}
    ran |= files | {parent.as_posix() for file in files for parent in Path(file).parents}
    skips = [(test, reason) for cell in cells for test, reason in cell["skipped"].items()]
    excused = {test for test, reason in skips if any(word in reason for word in EXCUSES)}
    return {test: reason for test, reason in skips if test not in ran and test not in excused}
