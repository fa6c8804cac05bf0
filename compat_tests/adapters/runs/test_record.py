import json

import pytest

from compat_tests.support import DATA
from gymport.adapters.runs.record import NAME, find_record, read_record, write_record
from gymport.common.errors import UsageError

STORED = DATA / "record-1"


def test_the_first_format_opens_whole(tmp_path):
    record = find_record(STORED / "snapshots" / "params.pkl")
    assert (record.status, record.seed, record.overrides) == ("finished", 3, {"n_itr": "2"})
    assert record.stack.before("python", "3")
    write_record(tmp_path, record)
    stored, written = (json.loads((folder / NAME).read_text()) for folder in (STORED, tmp_path))
    assert stored.items() <= written.items()


def test_a_folder_may_have_none(tmp_path):
    assert read_record(tmp_path) is None


@pytest.mark.parametrize(
    "text, message",
    [
        ("", "not the record of a run"),
        ("[]", "holds no object"),
        ('{"format": 2}', "Upgrade gymport"),
        ('{"format": 1, "stack": {"parts": {}}, "seed": "3"}', "its seed is 3"),
        ('{"format": 1, "stack": {"parts": {}}, "command": 3}', "its command is 3"),
        ('{"format": 1, "stack": {"parts": {"gym": {"release": "0.9"}}}}', "its stack"),
        ('{"format": 1}', "its stack is missing"),
    ],
)
def test_a_damaged_or_newer_record_is_named(tmp_path, text, message):
    (tmp_path / NAME).write_text(text)
    with pytest.raises(UsageError, match=message):
        read_record(tmp_path)
