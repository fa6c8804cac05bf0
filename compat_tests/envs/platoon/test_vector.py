import pickle

import numpy as np
import pytest
from hypothesis import given

from gymport.common.errors import UsageError
from gymport.envs.platoon.env import PlatoonEnv
from gymport.envs.platoon.game import AGENTS, PlatoonGame
from gymport.envs.platoon.settings import GAME_IDS
from gymport.envs.platoon.vector import PlatoonVectorEnv, PlatoonVectorGame
from gymport.envs.registry import HAS_NATIVE_VECTORS

from .strategies import configs, seeds, tasks

pytestmark = pytest.mark.skipif(not HAS_NATIVE_VECTORS, reason="needs Gymnasium 1.0")


def assert_agrees(id, config, seed):
    envs, env = PlatoonVectorEnv(2, id, config), PlatoonEnv(id, config)
    np.testing.assert_array_equal(envs.reset(seed=seed)[0][1], env.reset(seed=seed + 1)[0])
    ended = False
    for actions in np.random.default_rng(seed).integers(env.action_space.n, size=(30, 2)):
        observations, *outcome, _ = envs.step(actions)
        observation, *expected = (env.reset()[0], 0, 0, 0) if ended else env.step(actions[1])[:4]
        assert observations[1].tolist() == observation.tolist()
        assert [column[1] for column in outcome] == expected
        ended = any(expected[1:])


@pytest.mark.parametrize("id", GAME_IDS)
def test_agrees_with_the_single_env_under_any_settings(id):
    given(configs(id), seeds)(lambda config, seed: assert_agrees(id, config, seed))()


def test_agrees_on_a_fixed_instance():
    config = {"values": [-4, -2.5], "probs": [0.9, 0.25], "steps_before_truncation": 4}
    assert_agrees("Platoon-v3", config, 0)


@given(tasks(GAME_IDS), seeds)
def test_the_batched_game_agrees_with_the_single_game(task, seed):
    id, config = task
    games, game = PlatoonVectorGame(id, 2, config, autoreset_mode="SameStep"), PlatoonGame(*task)
    games.reset(seed=seed), game.reset(seed + 1)
    games.action_space.seed(seed)
    for time in range(20):
        actions = games.action_space.sample()
        if time % 3 == 2:
            del actions["attacker"]
        observations, rewards, terminated, truncated, info = games.step(actions)
        expected = game.step({agent: batch[1] for agent, batch in actions.items()})
        assert observations in games.observation_space
        assert {agent: batch[1] for agent, batch in rewards.items()} == expected[1]
        assert (terminated[1], truncated[1]) == expected[2:4]
        if any(expected[2:4]):
            np.testing.assert_equal(info["final_obs"][1], expected[0])
            game.reset()
        np.testing.assert_array_equal(games.state()[1], game.state())
        for agent in AGENTS:
            assert observations[agent][1].tolist() == game.observe(agent).tolist()
            assert games.action_masks()[agent][1].tolist() == game.action_mask(agent).tolist()


def test_a_pickled_batch_of_games_goes_on_alike():
    games = PlatoonVectorGame("Platoon-v5", 3)
    games.reset(seed=0)
    twin = pickle.loads(pickle.dumps(games))
    for _ in range(5):
        actions = games.action_space.sample()
        np.testing.assert_equal(games.step(actions), twin.step(actions))


def test_the_batched_game_refuses_bad_calls():
    with pytest.raises(UsageError, match="has no attacker"):
        PlatoonVectorGame("Platoon-v0")
    games = PlatoonVectorGame("Platoon-v6", 2)
    games.reset(seed=0)
    with pytest.raises(UsageError, match="Action 10 of env 1"):
        games.step({"defender": [0, 0], "attacker": [0, 10]})
