import functools
import itertools
import json
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.optimize import linprog

from compat_tests.support import DATA
from gymport.agents import solver
from gymport.agents.duel import duel, play_episode
from gymport.agents.lookup import find_policy
from gymport.agents.solver.matrix_games import guarantees, solve_matrix_games
from gymport.common.errors import UsageError
from gymport.envs.platoon.game import AGENTS, PlatoonGame

FIXTURE = DATA / "game" / "solution-v1.npz"
SMALL = {"values": [-4, -2], "probs": [0.3, 0.6], "steps_before_truncation": 11}


@pytest.fixture(scope="module")
def small():
    return solver.solve(env_config=SMALL)


def matrix_value(payoffs):
    rows, columns = np.shape(payoffs)
    return -linprog(
        [0] * rows + [-1],
        A_ub=np.c_[-np.transpose(payoffs), np.ones(columns)],
        b_ub=np.zeros(columns),
        A_eq=[[1] * rows + [0]],
        b_eq=[1],
        bounds=[(0, None)] * rows + [(None, None)],
    ).fun


def search(config, evaluate):
    """The value of the whole game tree, whose every move is played in the real game."""
    game = PlatoonGame("Platoon-v3", config)
    game.reset(0)
    count = game.settings.num_vehicles

    def outcome(members, probs, step, action, target, result):
        # A probability of 0 or 1 forces the result of the attack.
        game.set_state(members, None, np.where(np.arange(count) == target, result, probs), step)
        _, rewards, _, over, _ = game.step({"defender": action, "attacker": target})
        later = tuple(game.members.tolist()), tuple(game.probs.tolist()), step + 1
        return rewards["defender"] + (0 if over else value(*later))

    @functools.cache
    def value(members, probs, step):
        payoffs = np.zeros((count + 1, count))
        for action, target, result in itertools.product(range(count + 1), range(count), (0, 1)):
            if chance := probs[target] if result else 1 - probs[target]:
                payoffs[action, target] += chance * outcome(
                    members, probs, step, action, target, result
                )
        game.set_state(members, None, probs, step)
        return evaluate(payoffs, game)

    return value((0,) * count, tuple(game.probs.tolist()), 0)


@pytest.mark.parametrize(
    ("values", "probs"),
    [([-4, -2], [0.3, 0.6]), ([-1.5, -3], [0.2, 0.25]), ([-0.5, -9], [1, 0.1]), ([-5], [0])],
)
def test_the_value_is_that_of_a_search_of_the_real_game(values, probs):
    config = {"values": values, "probs": probs, "steps_before_truncation": 4}
    expected = search(config, lambda payoffs, game: matrix_value(payoffs))
    assert solver.solve(env_config=config).value == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    ("role", "name"),
    [("defender", "admit-worthwhile"), ("defender", "random"), ("attacker", "greedy")],
)
def test_exploitability_is_that_of_a_search_of_the_real_game(small, role, name):
    policy = find_policy(name, small.settings, role)

    def best_reply(payoffs, game):
        if name == "random":
            return payoffs.mean(0).min()
        move = policy(game.observe(role))
        return payoffs[move].min() if role == "defender" else payoffs[:, move].max()

    expected, found = search(SMALL, best_reply), solver.exploitability(small, policy, role)
    assert found.defender_return == pytest.approx(expected, abs=1e-12)
    assert found.amount == pytest.approx(abs(expected - small.value), abs=1e-12)


@pytest.mark.parametrize("seed", range(3))
def test_the_equilibrium_cannot_be_exploited(seed):
    solution = solver.solve(env_config={"num_vehicles": 3}, seed=seed)
    assert solution.states == 11_016
    assert solution.mixed_states > 0
    for role in AGENTS:
        found = solver.exploitability(solution, solution.policy(role), role)
        assert found.defender_return == pytest.approx(solution.value, abs=1e-9)


def test_simulated_play_agrees_with_the_exact_figures(small):
    naive = find_policy("admit-all", small.settings)
    exploited = solver.exploitability(small, naive, "defender")
    for defender, attacker, exact in (
        (small.policy("defender"), small.policy("attacker"), small.value),
        (naive, exploited.best_response, exploited.defender_return),
    ):
        table = duel("Platoon-v3", {"d": defender}, {"a": attacker}, 300, env_config=SMALL)
        mean, margin = table.mean("d", "a")
        assert abs(mean - exact) < margin < small.value - exploited.defender_return


@given(arrays(float, (6, 4, 3), elements=st.integers(-3, 3), fill=st.nothing()))
def test_matrix_games_are_solved_whatever_the_guess(payoffs):
    plain = solve_matrix_games(payoffs)
    for found in (
        plain,
        *(solve_matrix_games(payoffs, g) for g in (plain, solve_matrix_games(-payoffs))),
    ):
        floor, ceiling = guarantees(payoffs, found)
        assert floor == pytest.approx(ceiling, abs=1e-9)
        for chances in found:
            assert chances.min() >= 0
            assert chances.sum(1) == pytest.approx(1)


class Clockwork:
    """The equilibrium defender, as a user would write a policy that counts its steps."""

    def __init__(self, solution):
        self._policy = solution.policy("defender")
        self.reset = self._policy.reset

    def __call__(self, observation):
        return self._policy(observation)

    def probabilities(self, observation, step):
        return self._policy.table[step, self._policy.instance.state_of("defender", observation)]


def test_a_policy_may_declare_chances_that_depend_on_the_step(small):
    found = solver.exploitability(small, Clockwork(small), "defender")
    assert found.defender_return == pytest.approx(small.value, abs=1e-12)


def test_undeclared_chance_and_memory_are_refused(small):
    rng, calls = np.random.default_rng(0), itertools.count()
    for policy in lambda _: rng.integers(3), lambda _: int(next(calls) % 7 == 0):
        with pytest.raises(UsageError, match="randomises or has a memory"):
            solver.exploitability(small, policy, "defender")


@pytest.mark.parametrize(("chances", "message"), [([1, 0], "randomises"), ([1, 1], "add up to 1")])
def test_false_chances_are_refused(small, chances, message):
    def policy(observation):
        return 1

    policy.probabilities = lambda observation: chances
    with pytest.raises(UsageError, match=message):
        solver.exploitability(small, policy, "attacker")


@pytest.mark.parametrize(
    ("id", "config", "message"),
    [
        ("Platoon-v3", {"num_vehicles": 7}, "14,276,736 states"),
        ("Platoon-v3", {"num_vehicles": 10_000}, r"6\^10000 x 51 states"),
        ("Platoon-v4", {"num_vehicles": 2}, "Only Platoon-v3"),
        ("Platoon-v1", {}, "no attacker"),
    ],
)
def test_other_games_are_refused(id, config, message):
    with pytest.raises(UsageError, match=message):
        solver.solve(id, config)


@pytest.mark.parametrize("role", AGENTS)
@pytest.mark.parametrize(
    "change", [{"values": [-4, -3]}, {"probs": [0.3, 0.5]}, {"steps_before_truncation": 20}]
)
def test_an_equilibrium_refuses_another_game(small, role, change):
    game = PlatoonGame("Platoon-v3", SMALL | change)
    players = dict.fromkeys(AGENTS, lambda observation: 0) | {role: small.policy(role)}
    with pytest.raises(UsageError, match="solved"):
        play_episode(game, *players.values(), seed=0)


def test_a_saved_and_a_pickled_policy_play_as_the_original(small, tmp_path):
    solver.save_solution(small, tmp_path / "small.npz")
    loaded = [solver.load_equilibrium_policy(tmp_path / "small.npz", role) for role in AGENTS]
    game = PlatoonGame("Platoon-v3", SMALL)
    for seed in range(5):
        expected = play_episode(game, *map(small.policy, AGENTS), seed)
        assert play_episode(game, *pickle.loads(pickle.dumps(loaded)), seed) == expected


def test_a_file_of_version_1_opens(small):
    old = solver.load_solution(FIXTURE)
    assert old.value == pytest.approx(small.value, abs=1e-12)
    for role in AGENTS:
        assert solver.exploitability(small, old.policy(role), role).amount < 1e-9


def altered(folder, header=(), **arrays):
    with np.load(FIXTURE) as archive:
        content = dict(archive)
    content["header"] = json.dumps(json.loads(content["header"].item()) | dict(header))
    np.savez(folder / "altered.npz", **(content | arrays))
    return folder / "altered.npz"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"header": {"format_version": 2}}, "version 2.*Upgrade"),
        ({"header": {"value": None}}, "damaged"),
        ({"header": {"env_config": {}}}, "damaged"),
        ({"defender": np.zeros((12, 36, 3))}, "defender's table"),
        ({"attacker": np.array([print], object)}, "allow_pickle=False"),
    ],
)
def test_a_flawed_file_is_refused(tmp_path, change, message):
    with pytest.raises(UsageError, match=message):
        solver.load_solution(altered(tmp_path, **change))


@pytest.mark.parametrize("length", [0, 3, 500])
def test_a_cut_file_is_refused(tmp_path, length):
    (tmp_path / "cut.npz").write_bytes(FIXTURE.read_bytes()[:length])
    with pytest.raises(UsageError, match="not a solution"):
        solver.load_solution(tmp_path / "cut.npz")


def test_a_name_in_place_of_a_policy_is_refused(small):
    with pytest.raises(UsageError, match="find_policy"):
        solver.exploitability(small, "uniform", "attacker")
