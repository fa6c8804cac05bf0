"""What the docs claim of the PlatoonDefense baselines."""

import itertools

import numpy as np
import pytest

from gymport.agents.duel import duel
from gymport.agents.lookup import find_policy
from gymport.agents.sweep import sweep
from gymport.envs.platoon.game import PlatoonGame

V0, V1 = "PlatoonDefense-v0", "PlatoonDefense-v1"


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
