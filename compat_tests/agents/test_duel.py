import csv
import io
import json
import pickle

import numpy as np
import pytest
from PIL import Image
from scipy import stats

from gymport.agents.duel import duel, play_episode
from gymport.agents.lookup import find_policy
from gymport.common.errors import UsageError
from gymport.envs.platoon.game import PlatoonGame

SHORT = {"num_vehicles": 4, "steps_before_truncation": 8}


def short_duel(defenders=("monitor-strict", "random"), attackers=None, episodes=30, **options):
    return duel("PlatoonDefense-v0", defenders, attackers, episodes, 5, SHORT, **options)


@pytest.fixture(scope="module")
def table():
    return short_duel()


def test_each_figure_is_one_seeded_episode(table):
    game, steps = PlatoonGame("PlatoonDefense-v0", SHORT), []
    players = find_policy("random", game), find_policy("uniform", game, "attacker")
    episode = play_episode(game, *players, 32, lambda *step: steps.append(step))
    assert table.attackers == ["uniform", "greedy", "soft-greedy"]
    assert episode == (table.returns[1, 0, 27], table.lengths[1, 0, 27])
    game.reset(32)
    assert [game.step(moves)[1]["defender"] for moves, _ in steps] == [r for _, r in steps]
    assert episode == (pytest.approx(sum(reward for _, reward in steps)), len(steps))


def test_a_cell_does_not_depend_on_the_rest_of_the_table(table):
    alone = short_duel("random", "uniform", episodes=7)
    assert np.array_equal(alone.returns[0, 0], table.returns[1, 0, :7])


def test_the_players_get_seeds_of_their_own():
    seeds = []

    def policy(observation):
        return 0

    policy.reset = lambda seed: seeds.append(seed)
    short_duel({"d": policy}, {"a": policy}, episodes=3)
    assert len({*seeds, 5, 6, 7}) == 9


def test_jobs_run_anywhere_and_in_any_order(table):
    def elsewhere(function, jobs):
        parcels = [pickle.dumps((function, job)) for job in jobs]
        return [run(job) for run, job in map(pickle.loads, parcels[::-1])][::-1]

    assert np.array_equal(short_duel(map=elsewhere).returns, table.returns)


def test_intervals_are_students_and_differences_are_paired(table):
    best, other = table.returns[:, 0]
    mean, margin = table.mean("random", "uniform")
    expected = stats.t.interval(0.95, 29, other.mean(), stats.sem(other))
    assert (mean - margin, mean + margin) == pytest.approx(expected)
    gap = table.difference(("monitor-strict", "uniform"), ("random", "uniform"))
    assert gap == pytest.approx(
        (np.mean(best - other), stats.t.ppf(0.975, 29) * stats.sem(best - other))
    )
    cell = table.cells()[3]
    assert (cell["behind_best"], cell["behind_best_margin"]) == gap


def test_every_output_holds_the_same_figures(table, tmp_path):
    for name in "t.CSV", "t.json", "t.png":
        table.save(tmp_path / name)
    cells = json.loads((tmp_path / "t.json").read_text())["cells"]
    rows = list(csv.DictReader((tmp_path / "t.CSV").read_text().splitlines()))
    assert rows == [
        {key: "" if value is None else str(value) for key, value in cell.items()} for cell in cells
    ]
    printed = str(table).splitlines()[2].split()
    assert float(printed[1]) == pytest.approx(cells[0]["mean_return"], abs=0.05)
    with Image.open(tmp_path / "t.png") as picture:
        assert len(picture.getcolors(10**6)) > 100


def test_names_stay_text(tmp_path):
    names = ["=1+1", "-2", "@a", "007", " =1", 'a,"b"', "$x^$"]
    table = short_duel(dict.fromkeys(names, "noop"), "greedy", episodes=2)
    written = [row["defender"] for row in csv.DictReader(io.StringIO(table.as_csv()))]
    assert written == [f"'{name}" for name in names[:5]] + names[5:]
    table.save(tmp_path / "t.svg")
    assert "$x^$" in (tmp_path / "t.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"episodes": 1}, "episodes must be"),
        ({"defenders": []}, "Give the defenders"),
        ({"defenders": [len]}, "dict of name: policy"),
        ({"attackers": ["gredy"]}, "Did you mean 'greedy'"),
        ({"attackers": {"mute": lambda observation: None}}, "against mute: Action None"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(UsageError, match=message):
        short_duel(**arguments)


def test_a_policy_on_the_global_generator_does_not_depend_on_other_cells():
    drawing = {"drawing": lambda observation: np.random.randint(5)}
    alone, after_another = (
        short_duel(drawing, attackers).summary()
        for attackers in (["uniform"], ["greedy", "uniform"])
    )
    records = [summary["cells"][-1] for summary in (alone, after_another)]
    assert records[0] == records[1]
