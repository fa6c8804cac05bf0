"""What the docs claim of the PlatoonDefense baselines."""

import itertools

import numpy as np
import pytest

from gymport.agents.duel import duel
from gymport.agents.lookup import find_policy
from gymport.agents.sweep import sweep
from gymport.envs.platoon.game import PlatoonGame

V0, V1, V2 = (f"PlatoonDefense-v{number}" for number in range(3))


def test_patrol_keeps_its_figure_at_the_defaults():
    assert duel(V0, "patrol", "greedy", 500).returns.mean() == pytest.approx(20.3782)


def test_reading_rewards_rivals_monitoring_only_where_they_give_the_harm_away():
    leaking, hiding = (duel(id, ["patrol", "listener"], episodes=100) for id in (V0, V1))
    for attacker in hiding.attackers:
        pairs = ("patrol", attacker), ("listener", attacker)
        lead, margin = hiding.difference(*pairs)
        assert lead > margin
        assert leaking.difference(*pairs)[0] < 0.2 * lead


def test_cheaper_harm_never_lowers_patrols_return():
    swept = sweep(V0, {"severity_cost": [1, 0.5, 0.25, 0]}, "patrol", "greedy", 100)
    means = [table.returns.mean() for table in swept.duels]
    assert all(dearer < cheaper for dearer, cheaper in itertools.pairwise(means))


def test_the_randomising_attacker_keeps_to_its_chances():
    game = PlatoonGame(V1)
    game.reset(0)
    game.set_state(members=[1] * 5 + [0] * 5)
    attacker, seen = find_policy("soft-greedy", game, "attacker"), game.observe("attacker")
    weights = ((game.values * game.probs).sum(-1) * np.where(game.members, 1, 0.05)) ** 2
    assert attacker.probabilities(seen) == pytest.approx(weights / weights.sum(), abs=1e-6)
    attacker.reset(seed=0)
    shares = np.bincount(attacker.choose(np.tile(seen, (4000, 1))), minlength=10) / 4000
    assert shares == pytest.approx(attacker.probabilities(seen), abs=0.03)


@pytest.mark.parametrize("config", [{"num_vehicles": 30}, {"breach_severity": 2}])
def test_patrol_leads_a_simple_rule_away_from_the_defaults(config):
    table = duel(V1, ["patrol", "admit-worthwhile"], "greedy", 100, 0, config)
    lead, margin = table.difference(("patrol", "greedy"), ("admit-worthwhile", "greedy"))
    assert lead > margin


def test_on_v2_a_breach_never_pays_and_patrol_leads_every_rule_that_never_monitors():
    table = duel(V2, episodes=200)
    breached = table.records["breached"] == 1
    assert table.returns[breached].max() < 0 == table.returns[table.defenders.index("noop")].max()
    assert table.measure("breach_rate", "admit-all", "greedy").mean > 0.95
    blind = ["admit-all", "admit-safe", "admit-worthwhile", "listener", "noop"]
    for name, attacker in itertools.product(blind, table.attackers):
        lead, margin = table.difference(("patrol", attacker), (name, attacker))
        assert lead > margin


@pytest.mark.parametrize("rate", ["miss_rate", "false_alarm_rate"])
def test_patrols_lead_shrinks_as_the_detector_gets_worse(rate):
    swept = sweep(V2, {rate: [0, 0.4, 0.8]}, ["patrol", "admit-worthwhile"], episodes=200)
    leads = np.array([np.subtract(*table.returns.mean(-1)) for table in swept.duels])
    assert (np.diff(leads, axis=0) < 0).all()


def test_patrol_expels_falsely_only_on_false_alarms():
    swept = sweep(V2, {"false_alarm_rate": [0, 0.05]}, "patrol", "uniform", 100)
    never, sometimes = (x.measure("false_expulsions", "patrol", "uniform") for x in swept.duels)
    assert never.high == 0 < sometimes.low
