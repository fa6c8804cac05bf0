"""Today's multi-agent libraries: the recipes in the examples learn, and the particle envs play."""

import runpy

import pytest

from compat_tests.support import ROOT, framework
from gymport.agents.duel import duel
from gymport.agents.responses import exploit

framework("pettingzoo")
framework("torch")


def leads(table, defender, other):
    lead, margin = table.difference((defender, "uniform"), (other, "uniform"))
    return lead > margin


@pytest.mark.parametrize("library", ["tianshou", "torchrl"])
def test_the_defender_learns_in_a_recipe(library):
    framework(library)
    table = runpy.run_path(str(ROOT / "examples" / "games" / f"with_{library}.py"))["table"]
    assert leads(table, "learned", "random") and leads(table, "learned", "noop")


def test_a_trained_side_of_simple_tag_beats_a_random_one(tmp_path):
    framework("mpe2")
    game = "mpe2.simple_tag_v4:parallel_env"
    config = {"steps": 10_000, "num_trajectories": 16, "gamma": 0.9, "learning_rate_actor": 0.003}
    exploit(game, attacker="uniform", out=tmp_path, seeds=1, episodes=4, config=config)
    table = duel(game, {"trained": tmp_path / "defender-0.pt", "random": "random"}, episodes=120)
    assert table.main_measures() == ["return", "attacker_return"]
    assert leads(table, "trained", "random")
