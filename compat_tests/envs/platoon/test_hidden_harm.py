"""PlatoonDefense-v1 is v0 with the harm charged at the end."""

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from hypothesis import given

from gymport.envs.platoon.game import PlatoonGame

from .strategies import configs, seeds

V0, V1 = "PlatoonDefense-v0", "PlatoonDefense-v1"


@given(configs(V1), seeds)
def test_the_same_moves_give_v0s_episodes_and_returns(config, seed):
    games, rng = [PlatoonGame(id, config) for id in (V0, V1)], np.random.default_rng(seed)
    for episode in range(2):
        assert data_equivalence(*(game.reset(seed + episode) for game in games))
        returns, over = np.zeros(2), False
        while not over:
            moves = {one: rng.integers(space.n) for one, space in games[0].action_spaces.items()}
            (seen, old, *rest), (seen_now, new, *rest_now) = (game.step(moves) for game in games)
            assert data_equivalence((seen, rest), (seen_now, rest_now))
            assert new["attacker"] == -new["defender"]
            returns += old["defender"], new["defender"]
            over = rest[0] or rest[1]
        assert returns[1] == pytest.approx(returns[0], abs=1e-9)


def receipts(id, config, seed, attack_seed):
    """All that a defender gets before the last step, if it looks only where no attack goes."""
    game, count = PlatoonGame(id, config), config["num_vehicles"]
    moves, attacks = np.random.default_rng(seed), np.random.default_rng(attack_seed)
    game.reset(seed)
    received = []
    while True:
        action = moves.choice([*range(count + 1), *[2 * count] * (count > 1)])
        target = attacks.integers(max(count - 1, 1))
        *parts, terminated, truncated, infos = game.step({"defender": action, "attacker": target})
        if terminated or truncated:
            return received
        received.append([part["defender"] for part in (*parts, infos)])


def tells_targets_apart(id, config, seed):
    first, second = (receipts(id, config, seed, seed + shift) for shift in (1, 2))
    shared = min(len(first), len(second))
    return not data_equivalence(first[:shared], second[:shared])


@given(configs(V1), seeds)
def test_v1_hides_the_target_from_a_defender_that_does_not_look(config, seed):
    assert not tells_targets_apart(V1, config, seed)


def test_v0_gives_it_away():
    assert any(tells_targets_apart(V0, {"num_vehicles": 5}, seed) for seed in range(3))
