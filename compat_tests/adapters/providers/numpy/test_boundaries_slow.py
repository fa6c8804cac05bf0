"""Each change begins at the release that made it."""

import pytest

from .old_lines import RECORDS, assert_as_recorded


@pytest.mark.parametrize(
    "library, release", [(name, x) for name in RECORDS for x in RECORDS[name]["releases"]]
)
def test_lines_give_what_they_gave(library, release):
    assert_as_recorded(library, release)
