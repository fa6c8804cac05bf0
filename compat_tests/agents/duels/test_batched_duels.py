"""Batches, threads and mixtures give the episodes that single play gives."""

import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from compat_tests.support import DATA
from gymport.agents.batching import can_batch
from gymport.agents.duel import duel, play_episode
from gymport.agents.lookup import find_policy
from gymport.agents.mixtures import Mixture
from gymport.agents.scripted.platoon_policies import Patrol
from gymport.agents.solver import exploitability, load_solution
from gymport.common.errors import UsageError
from gymport.envs.platoon.game import PlatoonGame
from gymport.envs.platoon.settings import GAME_IDS

SHORT = {"num_vehicles": 5, "steps_before_truncation": 16}
V0, V1 = "PlatoonDefense-v0", "PlatoonDefense-v1"


def assert_plays_as_alone(game, defender, attacker, episodes=4):
    assert can_batch(defender) and can_batch(attacker)
    settings = game.settings
    table = duel(settings.id, {"d": defender}, {"a": attacker}, episodes, 7, settings.config)
    alone = [play_episode(game, defender, attacker, seed) for seed in table.seeds]
    assert alone == list(zip(table.returns[0, 0], table.lengths[0, 0], strict=True))


@pytest.mark.parametrize("id", GAME_IDS)
def test_every_scripted_player_moves_in_a_batch_as_it_does_alone(id):
    game, table = PlatoonGame(id, SHORT), duel(id, episodes=3, env_config=SHORT)
    for row, name in enumerate(table.defenders):
        column = row % len(table.attackers)
        players = find_policy(name, game), find_policy(table.attackers[column], game, "attacker")
        assert all(map(can_batch, players))
        alone = [play_episode(game, *players, seed).defender_return for seed in table.seeds]
        assert alone == table.returns[row, column].tolist()


def test_random_players_keep_their_streams_in_long_episodes():
    game = PlatoonGame("Platoon-v4", num_vehicles=3, steps_before_truncation=150)
    players = find_policy("random", game), find_policy("soft-greedy", game, "attacker")
    assert_plays_as_alone(game, *players, episodes=2)


def test_an_equilibrium_moves_in_a_batch_as_it_does_alone():
    solution = load_solution(DATA / "game" / "solution-v1.npz")
    game = PlatoonGame(solution.settings.id, solution.settings.config)
    assert_plays_as_alone(game, solution.policy("defender"), solution.policy("attacker"), 10)


def test_the_equilibrium_defender_gives_its_chances_for_any_step():
    solution = load_solution(DATA / "game" / "solution-v1.npz")
    policy, instance = solution.policy("defender"), solution.instance
    seen = PlatoonGame(solution.settings.id, solution.settings.config).reset(0)[0]["defender"]
    by_step = [policy.probabilities(seen, step) for step in range(instance.steps)]
    assert np.array_equal(by_step, solution.tables["defender"][:, instance.start])
    assert np.array_equal(policy.probabilities(seen), by_step[0])
    with pytest.raises(UsageError, match="step must be"):
        policy.probabilities(seen, instance.steps)


def test_a_mixture_moves_in_a_batch_as_it_does_alone():
    game = PlatoonGame(V0, SHORT)
    defenders = [(find_policy(name, game), 1) for name in ("listener", "random", "patrol")]
    attackers = [(find_policy(name, game, "attacker"), 1) for name in ("uniform", "soft-greedy")]
    assert_plays_as_alone(game, Mixture(defenders), Mixture(attackers), 12)


def test_a_mix_follows_its_weights():
    mix = [("noop", 1), (lambda observation: 1, 3), ("admit-all", 0)]
    config = {"steps_before_truncation": 1, "severity_cost": 0}
    returns = duel(V1, {"mix": mix}, "greedy", 300, env_config=config).returns
    assert np.mean(returns > 0) == pytest.approx(0.75, abs=0.07)


def test_a_subclass_is_played_by_its_own_moves():
    class Idle(Patrol):
        def __call__(self, observation):
            return 0

    idle = Idle(PlatoonGame(V0, SHORT).settings)
    assert not duel(V0, {"idle": idle}, "greedy", 2, env_config=SHORT).returns.any()


class Wanderer:
    """Has a memory, and draws from the global generator."""

    def reset(self):
        self.last = 0

    def __call__(self, observation):
        self.last = (self.last + np.random.randint(3)) % 6
        return self.last


def test_threads_give_the_serial_result():
    arguments = "Platoon-v6", {"a": "monitor-timed", "b": Wanderer()}, "uniform", 80, 0, SHORT
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-4)
    try:
        with ThreadPoolExecutor(4) as executor:
            threaded = duel(*arguments, map=executor.map)
    finally:
        sys.setswitchinterval(interval)
    assert threaded.as_csv() == duel(*arguments).as_csv()


def test_a_policy_may_ask_for_its_last_reward():
    heard = {"defender": [], "attacker": []}
    defender, attacker = (
        {role: lambda observation, reward, log=log: log.append(reward) or 1}
        for role, log in heard.items()
    )
    config = {"steps_before_truncation": 3, "severity_cost": 0, "cycle_num": 0}
    duel(V0, defender, attacker, 2, env_config=config)
    assert heard == {"defender": [0, 0.1, 0] * 2, "attacker": [0, -0.1, 0] * 2}


def test_the_solver_refuses_a_policy_whose_moves_go_by_its_rewards():
    solution = load_solution(DATA / "game" / "solution-v1.npz")
    with pytest.raises(UsageError, match="acts differently"):
        exploitability(solution, lambda observation, reward: int(reward < 0), "defender")
