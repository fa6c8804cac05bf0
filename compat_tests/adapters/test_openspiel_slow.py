"""OpenSpiel's own algorithms check our solver."""

import pytest

from compat_tests.support import framework
from gymport.agents.solver import solve
from gymport.common.errors import UsageError

pyspiel = framework("pyspiel")

from open_spiel.python.algorithms import expected_game_score, exploitability  # noqa: E402

from gymport.adapters.openspiel import platoon_game, to_openspiel_policy  # noqa: E402

CONFIG = {"values": [-4, -3], "probs": [0.2, 0.3], "steps_before_truncation": 1}


@pytest.fixture(scope="module")
def solution():
    return solve("Platoon-v3", CONFIG)


def test_it_passes_openspiels_own_checks_and_loads_by_name():
    game = pyspiel.load_game(str(platoon_game(CONFIG, steps_before_truncation=5)))
    assert (game.max_game_length(), game.settings.config["probs"]) == (6, [0.2, 0.3])
    pyspiel.random_sim_test(game, num_sims=5, serialize=False, verbose=False)


def test_cfr_finds_our_value(solution):
    game = pyspiel.convert_to_turn_based(platoon_game(CONFIG))
    solver = pyspiel.CFRPlusSolver(game)
    for _ in range(100):
        solver.evaluate_and_update_policy()
    value = pyspiel.expected_returns(game.new_initial_state(), solver.average_policy(), -1, True)[0]
    assert solution.mixed_states
    assert value == pytest.approx(solution.value, abs=2e-5)


def test_openspiel_finds_no_better_reply_to_our_equilibrium(solution):
    game = pyspiel.convert_to_turn_based(platoon_game(CONFIG))
    policy = to_openspiel_policy(game, solution.policy("defender"), solution.policy("attacker"))
    value = expected_game_score.policy_value(game.new_initial_state(), [policy] * 2)[0]
    assert value == pytest.approx(solution.value, abs=1e-12)
    assert exploitability.nash_conv(game, policy) == pytest.approx(0, abs=1e-12)


def test_the_vehicles_must_be_given():
    with pytest.raises(UsageError, match="values and probs"):
        platoon_game(num_vehicles=2)
