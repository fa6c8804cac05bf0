import json
import os
import sys
from pathlib import Path

import pytest

from gymport.adapters.conformance.suite import installed_versions
from gymport.common.files import replacing

from .support_page import PACKAGES


@pytest.fixture(scope="session")
def cell_folder(tmp_path_factory):
    """Where this tox cell leaves its results for the support page."""
    shared = os.environ.get("GYMPORT_RESULTS") or tmp_path_factory.mktemp("results")
    return Path(shared, os.environ.get("TOX_ENV_NAME", Path(sys.prefix).name))


@pytest.fixture(scope="module")
def results(cell_folder):
    """By way and then by id: "passed", "expected" (a failure with a reason) or "failed"."""
    statuses = {}
    yield statuses
    document = {"versions": installed_versions(PACKAGES), "results": statuses}
    with replacing(cell_folder / "results.json") as draft:
        draft.write_text(json.dumps(document, indent=1))
