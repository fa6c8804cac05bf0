import gzip
import json

import pytest

from compat_tests.support import DATA, ROOT
from gymport.adapters.verification.recording import load
from gymport.cli.main import execute
from gymport.common.errors import UsageError

STORED = DATA / "verify" / "format-1.steps"
SCRIPT = str(ROOT / "examples" / "old_gym" / "q_learning.py")
HEAD, *EVENTS = gzip.decompress(STORED.read_bytes()).splitlines()


def test_format_1_opens_and_is_saved_whole(tmp_path):
    recording = load(STORED)
    assert recording.steps == 30 and recording.setting["releases"]["gym"] == "0.10.5"
    recording.save(tmp_path / "again")
    assert load(tmp_path / "again") == recording
    assert recording.cut_to(7).steps == 7


def packed(*lines):
    return gzip.compress(b"\n".join(lines))


@pytest.mark.parametrize(
    "content, message",
    [
        (b"", "not a whole recording"),
        (b"Iteration,Return\n", "not a whole recording"),
        (STORED.read_bytes()[:-20], "not a whole recording"),
        (packed(HEAD, *EVENTS[:10]), "not a whole recording"),
        (packed(HEAD, EVENTS[0].replace(b'"values": [', b'"values": [[], '), *EVENTS[1:]), "whole"),
        (packed(json.dumps(json.loads(HEAD) | {"format": 2}).encode()), "Upgrade gymport"),
    ],
    ids=["empty", "text", "cut off", "steps missing", "no number", "newer"],
)
def test_a_damaged_file_is_refused(tmp_path, content, message):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(UsageError, match=message):
        load(tmp_path / "file")


@pytest.mark.parametrize(
    "arguments, message",
    [
        ([], "Name the script"),
        (["nowhere.py"], "no file nowhere.py"),
        (["--against", "nowhere.steps", SCRIPT], "nowhere.steps"),
        (["--against", str(STORED), "--seed", "1", SCRIPT], "Leave out --seed"),
        (["--against", str(STORED), "--steps", "31", SCRIPT], "only 30 steps"),
        (["--save", SCRIPT, SCRIPT], "which is no recording"),
        (["--python", "nowhere", SCRIPT], "no Python at nowhere"),
        (["--source", "gym=nowhere", SCRIPT], "no folder nowhere"),
        (["--set", "EPISODS=3", SCRIPT], "EPISODES"),
    ],
)
def test_unusable_input(arguments, message, capsys):
    assert execute(["verify", *arguments]) == 2
    assert message in capsys.readouterr().err
