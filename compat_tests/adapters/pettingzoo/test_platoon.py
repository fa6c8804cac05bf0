import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence
from hypothesis import given
from hypothesis import strategies as st

from compat_tests.support import framework
from gymport.common.errors import UsageError
from gymport.envs.platoon.settings import GAME_IDS
from gymport.envs.registry import HAS_NATIVE_VECTORS

pettingzoo = framework("pettingzoo")
upstream = framework("pettingzoo.test")

from gymport.adapters.pettingzoo import platoon  # noqa: E402
from gymport.adapters.pettingzoo.eras import reset_parallel  # noqa: E402

# Advice of PettingZoo's checks that doesn't apply, such as names like "player_0".
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo.test")
every_game = pytest.mark.parametrize("id", GAME_IDS)


def random_moves(game, rng):
    return {agent: int(rng.integers(game.action_space(agent).n)) for agent in game.agents}


@every_game
def test_passes_pettingzoos_api_tests(id):
    upstream.api_test(platoon.env(id), num_cycles=120)
    upstream.parallel_api_test(platoon.parallel_env(id), num_cycles=120)


@every_game
def test_passes_pettingzoos_seed_and_state_tests(id):
    upstream.seed_test(lambda: platoon.env(id), num_cycles=30)
    framework("pettingzoo.test.seed_test").parallel_seed_test(
        lambda: platoon.parallel_env(id), num_cycles=30
    )
    upstream.state_test(platoon.env(id), platoon.parallel_env(id))


@every_game
def test_passes_pettingzoos_render_test(id, monkeypatch):
    framework("pygame")
    monkeypatch.setitem(platoon.PlatoonGame.metadata, "render_fps", 1000)
    upstream.render_test(lambda render_mode: platoon.env(id, render_mode=render_mode))


@pytest.mark.parametrize("id", ["Platoon-v3", "PlatoonDefense-v0"])
def test_max_cycles_is_the_length_of_an_episode(id):
    game = platoon.parallel_env(id, max_cycles=4)
    game.reset(seed=0)
    flags = [game.step({"defender": 0, "attacker": 0})[3]["attacker"] for _ in range(4)]
    assert flags == [False, False, False, True]
    assert game.step({}) == ({}, {}, {}, {}, {})
    with pytest.raises(ResetNeeded):
        game.step({"defender": 0, "attacker": 0})


@pytest.mark.parametrize("id", ["Platoon-v5", "PlatoonDefense-v0"])
def test_supersuit_pads_and_vectorises_it(id):
    supersuit = framework("supersuit")
    padded = supersuit.pad_action_space_v0(supersuit.pad_observations_v0(platoon.parallel_env(id)))
    envs = supersuit.pettingzoo_env_to_vec_env_v1(padded)
    envs = supersuit.concat_vec_envs_v1(envs, 2, base_class="gymnasium")
    observations, _ = envs.reset(seed=3)
    plain = platoon.parallel_env(id).reset(seed=3)[0]["attacker"]
    assert np.array_equal(observations[1, : len(plain)], plain)
    rng, ends = np.random.default_rng(0), 0
    for _ in range(110):
        _, rewards, terminated, truncated, _ = envs.step(rng.integers(envs.action_space.n, size=4))
        assert np.array_equal(rewards[::2], -rewards[1::2])
        ends += np.count_nonzero(terminated | truncated)
    assert ends >= 4


@every_game
def test_the_targets_of_a_single_agent_run_replay_it(id):
    single, game = gymnasium.make(id), platoon.parallel_env(id)
    for seed in range(5):
        rng = np.random.default_rng(seed)
        first = reset_parallel(game, seed, None)[0]["defender"]
        assert np.array_equal(first, single.reset(seed=seed)[0])
        while game.agents:
            action = int(rng.integers(single.action_space.n))
            expected = single.step(action)[:4]
            target = max(single.unwrapped.last_target, 0)
            outcome = game.step({"defender": action, "attacker": target})
            assert np.array_equal(outcome[0]["defender"], expected[0])
            assert [part["defender"] for part in outcome[1:4]] == list(expected[1:])
            assert outcome[1]["attacker"] == -expected[1]


def views_of(agent, game, moves):
    seen = []
    for move in moves:
        if game.agents:
            observations, *_, infos = game.step(move)
            seen.append((observations[agent], infos[agent]))
    return seen


hiding_games = st.sampled_from(["Platoon-v5", "Platoon-v6", "PlatoonDefense-v0"])
seeds = st.integers(0, 2**32)


@given(hiding_games, seeds, st.lists(st.integers(0, 9), min_size=12, max_size=12))
def test_the_defender_sees_nothing_of_attacks_that_it_does_not_monitor(id, seed, targets):
    games = [platoon.parallel_env(id), platoon.parallel_env(id)]
    views = []
    for shift, game in enumerate(games):
        game.reset(seed=seed)
        moves = [{"defender": 0, "attacker": (target + shift) % 10} for target in targets]
        views.append(views_of("defender", game, moves))
    assert data_equivalence(*views)
    assert all(list(info) == ["action_mask"] for _, info in views[0])


@given(hiding_games, seeds, st.lists(st.integers(0, 9), min_size=12, max_size=12))
def test_the_attacker_sees_nothing_of_what_is_monitored(id, seed, looks):
    games = [platoon.parallel_env(id), platoon.parallel_env(id)]
    views = []
    for monitors, game in enumerate(games):
        game.reset(seed=seed)
        first_look = 11 if id == "PlatoonDefense-v0" else 1
        moves = []
        for vehicle in looks:
            moves.append({"defender": 1 + vehicle, "attacker": vehicle})
            moves.append({"defender": monitors * (first_look + vehicle), "attacker": 0})
        views.append(views_of("attacker", game, moves))
    assert data_equivalence(*views)


@given(st.sampled_from(GAME_IDS), seeds, st.integers(1, 10))
def test_the_pending_move_is_hidden_in_turns(id, seed, action):
    game = platoon.env(id)
    game.reset(seed=seed)
    assert game.agent_selection == "defender"
    before = copy.deepcopy((game.observe("attacker"), game.infos["attacker"], game.state()))
    game.step(action)
    observation, *_, info = game.last()
    assert data_equivalence(before, (observation, info, game.state()))
    assert info["action_mask"].all()


def test_a_refused_move_can_be_made_again():
    game = platoon.env("Platoon-v3")
    game.reset(seed=0)
    with pytest.raises(UsageError, match=r"Discrete\(11\)"):
        game.step(11)
    game.step(1)
    game.step(0)
    assert game.observe("defender")[0] == 1


def test_a_missing_move_is_refused():
    game = platoon.parallel_env()
    game.reset(seed=0)
    with pytest.raises(UsageError, match="both moves"):
        game.step({"defender": 0})


@pytest.mark.parametrize("make", [platoon.env, platoon.parallel_env])
def test_the_first_versions_have_no_attacker(make):
    with pytest.raises(UsageError, match="Platoon-v2 has no attacker"):
        make("Platoon-v2")


def test_a_pickled_game_goes_on_as_the_original():
    game, rng = platoon.parallel_env("Platoon-v5"), np.random.default_rng(0)
    game.reset(seed=1)
    game.step(random_moves(game, rng))
    twin = pickle.loads(pickle.dumps(game))
    for _ in range(20):
        moves = random_moves(game, rng)
        assert data_equivalence(game.step(moves), twin.step(moves))


@pytest.mark.skipif(not HAS_NATIVE_VECTORS, reason="Needs Gymnasium 1.0")
def test_a_batch_holds_the_games_of_consecutive_seeds():
    config = {"num_vehicles": 4}
    games = platoon.vector_env("PlatoonDefense-v0", config, num_envs=3)
    game = platoon.parallel_env("PlatoonDefense-v0", config)
    games.reset(seed=5)
    game.reset(seed=7)
    moves = {"defender": 2, "attacker": 1}
    batches = games.step({agent: np.full(3, move) for agent, move in moves.items()})[0]
    for agent, observation in game.step(moves)[0].items():
        assert np.array_equal(batches[agent][2], observation)


@pytest.mark.skipif(not hasattr(pettingzoo, "make"), reason="PettingZoo has a registry from 1.28")
@every_game
def test_is_in_pettingzoos_registry(id):
    game = pettingzoo.make("parallel", id, env_config={"num_vehicles": 3})
    assert (game.settings.id, game.action_space("attacker").n) == (id, 3)
    assert isinstance(pettingzoo.make("aec", id), pettingzoo.AECEnv)
