"""The security measures of a duel, its tables and figures, and sweeps."""

import csv
import json
import re

import numpy as np
import pytest
from scipy import stats

from gymport.agents.duel import duel, play_episode
from gymport.agents.duels.timeline_figure import save_timeline
from gymport.agents.lookup import find_policy
from gymport.agents.statistics import ratio_estimate
from gymport.agents.sweep import sweep
from gymport.common.errors import UsageError
from gymport.envs.platoon.game import PlatoonGame

GAME = "PlatoonDefense-v1"
SHORT = {"num_vehicles": 4, "steps_before_truncation": 20}


def counted_from_outside(game, defender, seed):
    """The counts of an episode without replacements, from the game's public attributes."""
    counts, since, count = dict.fromkeys(["harm", "size", "false", "hits"], 0), {}, 4
    delays, before = [], [np.zeros(count), np.zeros(count)]

    def note(moves, reward):
        harm, time = (game.values * (game.probs == 1)).sum(-1), game.steps_done
        (members, old_harm), action = before, moves["defender"]
        if action > count and action - count - 1 in since:
            delays.append(time - since.pop(action - count - 1))
        counts["false"] += np.sum((members > game.members) & (old_harm == 0))
        for vehicle in np.flatnonzero((harm > old_harm) & (game.members == 1)):
            since[vehicle], counts["hits"] = time, counts["hits"] + 1
        counts["harm"] += harm @ game.members
        counts["size"] += game.members.sum()
        before[:] = game.members.copy(), harm

    play_episode(game, defender, find_policy("uniform", game, "attacker"), seed, note)
    return [*counts.values(), len(delays), sum(delays)]


@pytest.mark.parametrize("name", ["patrol", "random"])
def test_the_counts_are_those_that_a_spectator_makes(name):
    game = PlatoonGame(GAME, SHORT | {"cycle_num": 0})
    records = duel(GAME, name, "uniform", 12, env_config=game.settings.config).records[0, 0]
    fields = [
        "harm",
        "member_steps",
        "false_expulsions",
        "compromises",
        "detections",
        "detection_steps",
    ]
    expected = [counted_from_outside(game, find_policy(name, game), seed) for seed in range(12)]
    assert list(map(list, records[fields].tolist())) == expected
    assert records["detections"].any()


@pytest.fixture(scope="module")
def table():
    config = SHORT | {"severity_cost": 0.5, "breach_severity": 6}
    return duel(GAME, ["patrol", "admit-all", "noop"], "greedy", 40, env_config=config)


def test_size_and_harm_add_up_to_the_return_although_vehicles_are_replaced(table):
    records = table.records
    assert (records["member_steps"] - 0.5 * records["harm"]) / 4 == pytest.approx(table.returns)


def test_a_vehicle_that_is_replaced_is_not_detected_later():
    config = SHORT | {"cycle_interval": 1, "cycle_num": 4, "attack_interval": 1}
    records = duel(GAME, "random", "uniform", 10, env_config=config).records
    assert records["compromises"].any() and not records["detections"].any()


def test_each_measure_has_its_interval_or_is_undefined(table):
    breached = table.records["breached"][1, 0] == 1
    wilson = stats.binomtest(int(breached.sum()), 40).proportion_ci(method="wilson")
    assert table.measure("breach_rate", "admit-all", "greedy") == (breached.mean(), *wilson)
    times = table.lengths[1, 0][breached]
    expected = stats.t.interval(0.95, len(times) - 1, times.mean(), stats.sem(times))
    assert table.measure("time-to-breach", "admit-all", "greedy")[1:] == pytest.approx(expected)
    assert table.cells()[2]["time_to_breach"] is None
    assert table.as_text("time_to_detection").count("n/a") == 2
    with pytest.raises(UsageError, match="Did you mean 'harm'"):
        table.as_text("harms")


def test_a_ratios_interval_covers_the_truth_when_an_episodes_events_go_together():
    rng, covered = np.random.default_rng(0), 0
    for _ in range(400):
        counts = rng.poisson(3, 100)
        _, low, high = ratio_estimate(counts * rng.normal(5, 2, 100), counts)
        covered += low < 5 < high
    assert covered / 400 == pytest.approx(0.95, abs=0.03)


def test_names_stay_text_in_markdown_and_latex():
    names = {"a_b & 5%": "noop", "[x]|<b>\n\\input{y}": "noop"}
    table = duel(GAME, names, "greedy", 2, env_config=SHORT)
    assert table.as_markdown().splitlines()[-1].startswith(r"| \[x\]\|\<b\> \\input{y} | 0.0")
    first, second = table.as_latex().splitlines()[5:7]
    assert first == r"a\_b \& 5\% & 0.000 $\pm$ 0.000 \\"
    assert second.startswith(r"{[}x]\textbar{}\textless{}b\textgreater{} \textbackslash{}input\{y")


@pytest.fixture(scope="module")
def swept():
    settings = {"severity_cost": np.array([1, 0.25]), "attack_interval": range(2, 4)}
    return sweep(GAME, settings, iter(["patrol", "noop"]), "greedy", 5, 3, SHORT)


def test_a_sweep_is_a_duel_at_each_combination(swept, tmp_path):
    swept.save(tmp_path / "s.csv")
    swept.save(tmp_path / "s.json")
    rows = list(csv.DictReader((tmp_path / "s.csv").read_text().splitlines()))
    assert len(rows) == len(json.loads((tmp_path / "s.json").read_text())["records"]) == 4 * 2 * 8
    config = SHORT | {"severity_cost": 0.25, "attack_interval": 2}
    harm = duel(GAME, "patrol", "greedy", 5, 3, config).measure("harm", "patrol", "greedy")
    assert ["0.25", "2", "patrol", "greedy", "5", "harm", *map(str, harm)] in [
        list(row.values()) for row in rows
    ]
    assert swept.as_latex().count(r"\\") == 1 + 4 * 2


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "Name a setting"),
        ({"severity_cost": 1}, "list of values"),
        ({"severity_cost": [1, -1]}, "severity_cost must be"),
        ({"num_vehicles": [2]}, "both swept and fixed"),
        ({"cycle_interval": range(101), "attack_interval": range(101)}, "at most 10,000"),
    ],
)
def test_a_bad_sweep_is_refused(settings, message):
    with pytest.raises(UsageError, match=message):
        sweep(GAME, settings, env_config=SHORT)


def test_figures_for_print_have_a_columns_width_and_a_white_ground(table, swept, tmp_path):
    game = PlatoonGame(GAME, SHORT, "ansi")
    play_episode(game, find_policy("patrol", game), find_policy("greedy", game, "attacker"), 0)
    save_timeline(game, tmp_path / "timeline.svg")
    table.save(tmp_path / "map.svg", "breach_rate")
    swept.save(tmp_path / "curves.pdf")
    for name in "timeline", "map":
        drawing = (tmp_path / f"{name}.svg").read_text(encoding="utf-8")
        assert 'width="244.8pt"' in drawing
        assert re.search("fill: (#......)", drawing)[1] == "#ffffff"
    curves = (tmp_path / "curves.pdf").read_bytes()
    assert b"/MediaBox [ 0 0 244.8 " in curves and b"/Type3" not in curves
