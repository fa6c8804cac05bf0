import pytest
from gymnasium.error import ResetNeeded

from gymport.common.errors import UsageError
from gymport.envs.grid.episodes import read_episode
from gymport.envs.grid.tables import MAX_FILE_BYTES

from .support import HEADER, collect, write_data

NUMBERS = [7, 3, 1200, 5, 0, 9]
CLEAN = HEADER + "0,1,4,2\n1,1,0,3\n2,200,2,4\n"


@pytest.fixture
def root(tmp_path):
    return write_data(tmp_path, 0, {number: [(1, 0, number % 5)] for number in NUMBERS})


def played(env, count, seed=None):
    return [env.reset(seed=None if n else seed)[1]["episode_number"] for n in range(count)]


@pytest.mark.parametrize("split", ["validation", "test"])
def test_held_out_splits_cycle_in_order_and_restart_when_seeded(root, split):
    env = collect(data_dir=root.parent, split=split)
    assert env.episode_numbers == tuple(NUMBERS)
    assert played(env, 14) == (NUMBERS * 3)[:14]
    assert played(env, 3, seed=5) == NUMBERS[:3]


def test_training_is_shuffled_anew_for_each_pass(root):
    env = collect(data_dir=root.parent)
    order = played(env, 14, seed=0)
    assert sorted(order[:6]) == sorted(order[6:12]) == sorted(NUMBERS)
    assert order[:6] != order[6:12]
    assert played(env, 14, seed=0) == order != played(env, 14, seed=1)


def test_a_chosen_episode_keeps_the_place_in_the_split(root):
    env = collect(data_dir=root.parent, split="test")
    env.reset()
    env.reset(options={"episode": 9})
    assert env.step(0)[0][25:30].tolist() == [0, 0, 0, 0, 1]
    assert played(env, 1) == [NUMBERS[1]]


def test_each_file_is_read_once(root):
    env = collect(data_dir=root.parent, split="test")
    played(env, 6)
    for path in root.glob("episode_data/*"):
        path.unlink()
    for number in NUMBERS:
        env.reset()
        assert env.step(0)[0][25:50].nonzero()[0].tolist() == [number % 5]


def test_a_missing_episode_is_named_and_never_skipped(root):
    (root / "episode_data" / "episode_003.csv").unlink()
    env = collect(data_dir=root.parent, split="test")
    env.reset()
    for _ in range(2):
        with pytest.raises(UsageError, match=r"Cannot read .*episode_003\.csv"):
            env.reset()
    with pytest.raises(ResetNeeded):
        env.step(0)


@pytest.mark.parametrize(
    ("listing", "message"),
    [
        ("test_episodes\n", "lists no episodes"),
        ("test_episodes\n-1", "row 2"),
        ("7\n3", "no column"),
    ],
)
def test_a_bad_split_file_is_named(root, listing, message):
    (root / "test_episodes.csv").write_text(listing)
    with pytest.raises(UsageError, match=rf"test_episodes\.csv.*{message}"):
        collect(data_dir=root.parent, split="test").reset()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"episode": 1}, "needs data_dir"),
        ({"episode": -1}, "whole number"),
        ({"epsode": 1}, "'episode'"),
    ],
)
def test_a_bad_reset_option_is_named(options, message):
    with pytest.raises(UsageError, match=message):
        collect().reset(options=options)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.upper(),
        CLEAN.replace("\n", "\n,,,\n\n"),
        "Episode 0, by step; May\n\n" + CLEAN,
        "\ufeffstep,vertical_idx,horizontal_idx\n1,4,2\n1,0,3\n200,2,4",
        '"Horizontal idx";"Step";"Vertical idx";Note\n4;200,0;2\n2;"1";4;"a;b"\n3;1.0;0;',
    ],
)
def test_a_file_as_a_spreadsheet_saves_it_gives_the_same_episode(tmp_path, text):
    path = tmp_path / "episode.csv"
    path.write_bytes(text.encode())
    assert read_episode(path, 2) == [25 + 22, 25 + 3, 5000 + 14]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "3,9,5,0", "row 5: .* outside the grid"),
        (CLEAN + "3,9,1,-1", "row 5: .* outside the grid"),
        ("Title\n\n" + CLEAN + "3,9,0,1", "row 7: .* in a wall"),
        (CLEAN + "3,0,0,0", "row 5: .* steps run from 1 to 200"),
        (CLEAN + "3,201,0,0", "row 5: .* steps run from 1 to 200"),
        (CLEAN + "3,1,4,2", "row 5: .* repeats row 2"),
        (CLEAN + "3,1.5,0,0", "row 5: step must be .* not '1.5'"),
        (CLEAN + "3,9,0", "row 5: horizontal_idx must be"),
        (CLEAN + '3,"9,0,0', "row 5: not valid CSV"),
        (CLEAN[1:], "row 2: it has more cells than the header"),
        ("Title\nstep,vertical_idx\n1,1", "row 2: no column 'horizontal_idx'"),
        ("step" + CLEAN, "row 1: the header names a column twice"),
        ("", "row 1: no column 'step'"),
    ],
)
def test_a_bad_file_is_named_with_its_row(tmp_path, text, message):
    path = tmp_path / "episode.csv"
    path.write_text(text)
    with pytest.raises(UsageError, match=rf"episode\.csv, {message}"):
        read_episode(path, 2)


@pytest.mark.parametrize(
    ("content", "message"),
    [(CLEAN.encode("utf-16"), "must be UTF-8"), (b"\n" * (MAX_FILE_BYTES + 1), "limit of")],
    ids=["utf-16", "huge"],
)
def test_an_unreadable_file_is_refused(tmp_path, content, message):
    path = tmp_path / "episode.csv"
    path.write_bytes(content)
    with pytest.raises(UsageError, match=message):
        read_episode(path, 0)


@pytest.mark.parametrize(
    "text",
    [
        '"item, no",step,vertical_idx,horizontal_idx,count\n7,1,2,3,1\n',
        "# step,vertical_idx,horizontal_idx\n1,2,3\n",
        "# step vertical_idx horizontal_idx\n1.000000000000000000e+00 2.0e+00 3.0e+00\n",
    ],
)
def test_a_quoted_comma_and_numpys_way_of_saving(tmp_path, text):
    (tmp_path / "episode.csv").write_text(text)
    assert read_episode(tmp_path / "episode.csv", 0) == [25 + 13]
