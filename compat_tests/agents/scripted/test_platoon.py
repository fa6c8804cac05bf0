import itertools

import gymnasium
import numpy as np
import pytest

from gymport.agents.scripted.platoon import ATTACKERS, DEFENDERS, names_for
from gymport.agents.scripted.platoon_policies import fatal_chance
from gymport.common.errors import UsageError
from gymport.common.policy import Player
from gymport.envs.platoon.game import PlatoonGame
from gymport.envs.platoon.settings import GAME_IDS, TASKS


def play(env, name, seed):
    """The return, against the env's own attacker."""
    player, total, ended = Player(DEFENDERS[name](env)), 0, False
    player.reset(seed)
    observation = env.reset(seed=seed)[0]
    while not ended:
        observation, reward, *flags, _ = env.step(player.act(observation))
        total, ended = total + reward, any(flags)
    return total


def duel(game, defender, attacker, seed):
    """The defender's return, and whether the episode was cut short."""
    players = {"defender": Player(defender), "attacker": Player(attacker)}
    for player in players.values():
        player.reset(seed)
    observations, total = game.reset(seed)[0], 0
    while True:
        actions = {agent: player.act(observations[agent]) for agent, player in players.items()}
        observations, rewards, terminated, truncated, _ = game.step(actions)
        total += rewards["defender"]
        if terminated or truncated:
            return total, terminated


@pytest.mark.parametrize("id", [task.id for task in TASKS])
def test_a_defender_works_where_it_is_listed_and_says_so_elsewhere(id):
    env = gymnasium.make(id)
    for name in DEFENDERS:
        if name in names_for(env):
            assert play(env, name, 0) == play(env, name, 0)
        else:
            with pytest.raises(UsageError, match=f"not {id}"):
                DEFENDERS[name](env)


def test_other_envs_are_refused():
    with pytest.raises(UsageError, match="need a platoon env"):
        DEFENDERS["noop"](gymnasium.make("CartPole-v1"))
    assert names_for(gymnasium.make("Platoon-v2"), "attacker") == []


@pytest.mark.parametrize(("id", "best"), [("Platoon-v0", -0.45), ("Platoon-v1", -0.5)])
def test_the_best_play_meets_the_threshold_and_random_play_does_not(id, best):
    env = gymnasium.make(id)
    assert play(env, "admit-worthwhile", 0) == pytest.approx(best)
    assert best > env.spec.reward_threshold > max(play(env, "random", seed) for seed in range(20))


@pytest.mark.parametrize(
    ("id", "ranking"),
    [
        ("Platoon-v3", ["admit-worthwhile", "noop", "admit-all"]),
        ("Platoon-v5", ["patrol", "admit-worthwhile"]),
        ("Platoon-v6", ["monitor-strict", "admit-safe", "admit-all"]),
        ("PlatoonDefense-v0", ["patrol", "admit-safe", "noop"]),
    ],
)
def test_better_defenders_earn_more(id, ranking):
    env = gymnasium.make(id)
    totals = [sum(play(env, name, seed) for seed in range(10)) for name in ranking]
    assert all(better > worse for better, worse in itertools.pairwise(totals))


@pytest.mark.parametrize("name", ["admit-safe", "monitor-strict"])
@pytest.mark.parametrize("attacker", ["uniform", "greedy"])
def test_a_defender_that_takes_no_risk_lasts_the_episode(name, attacker):
    game = PlatoonGame("Platoon-v6")
    players = DEFENDERS[name](game), ATTACKERS[attacker](game)
    assert not any(duel(game, *players, seed)[1] for seed in range(3))


@pytest.mark.parametrize("id", GAME_IDS)
def test_the_greedy_attacker_hurts_more_than_the_uniform_one(id):
    game = PlatoonGame(id, steps_before_truncation=30)
    greedy, uniform = (
        sum(
            duel(game, DEFENDERS["admit-all"](game), ATTACKERS[name](game), s)[0] for s in range(15)
        )
        for name in ("greedy", "uniform")
    )
    assert greedy < uniform


def test_random_players_keep_to_the_mask_and_share_no_draws():
    game = PlatoonGame(num_vehicles=1000)
    players = DEFENDERS["random"](game), ATTACKERS["uniform"](game)
    for player in players:
        player.reset(seed=1)
    draws = [[player(None) for _ in range(9)] for player in players]
    assert np.abs(np.subtract(*draws)).max() > 1
    assert draws[1] != np.random.default_rng(1).integers(1000, size=9).tolist()
    assert players[1](None, np.arange(1000) == 7) == 7


def test_the_fatal_chance_equals_a_count_of_all_outcomes():
    rng = np.random.default_rng(0)
    severities, probs = rng.integers(6, size=(50, 4)), rng.random((50, 4))
    counted = sum(
        np.where(hits, probs, 1 - probs).prod(-1) * (severities @ hits >= 5)
        for hits in itertools.product((0, 1), repeat=4)
    )
    np.testing.assert_allclose(fatal_chance(severities, probs), counted, atol=1e-12)


def test_a_policy_refuses_the_observation_of_another_game_or_seat():
    game = PlatoonGame("Platoon-v6")
    seen = game.reset(seed=0)[0]["defender"]
    smaller = PlatoonGame("Platoon-v6", num_vehicles=5)
    for policy in DEFENDERS["admit-safe"](smaller), ATTACKERS["greedy"](game):
        with pytest.raises(UsageError, match=r"not \(100,\)"):
            policy(seen)
