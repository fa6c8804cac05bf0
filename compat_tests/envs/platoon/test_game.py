import copy
import pickle

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from hypothesis import given

from gymport.common.errors import UsageError
from gymport.envs.platoon.env import PlatoonEnv
from gymport.envs.platoon.game import AGENTS, PlatoonGame
from gymport.envs.platoon.layout import attacker_blocks
from gymport.envs.platoon.settings import GAME_IDS

from .strategies import configs, seeds, tasks

HIDING_IDS = ["Platoon-v5", "Platoon-v6", "PlatoonDefense-v0"]


def random_actions(game, rng):
    return {agent: rng.integers(space.n) for agent, space in game.action_spaces.items()}


@given(tasks(GAME_IDS), seeds)
def test_the_targets_of_a_single_run_replay_it(task, seed):
    env, game = PlatoonEnv(*task), PlatoonGame(*task)
    np.testing.assert_array_equal(env.reset(seed=seed)[0], game.reset(seed)[0]["defender"])
    for action in np.random.default_rng(seed).integers(env.action_space.n, size=40):
        observation, reward, *flags, _ = env.step(action)
        actions = {"defender": action, "attacker": max(env.last_target, 0)}
        observations, rewards, *game_flags, _ = game.step(actions)
        np.testing.assert_array_equal(observations["defender"], observation)
        assert (rewards, game_flags) == ({"defender": reward, "attacker": -reward}, flags)
        if any(flags):
            env.reset(), game.reset()


@given(tasks(GAME_IDS), seeds)
def test_the_attacker_sees_the_truth_and_strikes_when_told(task, seed):
    game, rng = PlatoonGame(*task), np.random.default_rng(seed)
    observations, infos = game.reset(seed)
    for _ in range(20):
        assert game.state() in game.state_space
        assert all(observations[agent] in game.observation_spaces[agent] for agent in AGENTS)
        shown = attacker_blocks(game.settings.rules, observations["attacker"])
        for block, truth in zip(shown, (game.members, game.values, game.probs), strict=True):
            np.testing.assert_array_equal(block.ravel(), truth.ravel())
        attacks, actions = observations["attacker"][-2], random_actions(game, rng)
        assert infos["attacker"]["action_mask"].sum() == (len(game.members) if attacks else 1)
        observations, *_, infos = game.step(actions)
        assert game.last_target == (actions["attacker"] if attacks else -1)


@given(tasks(HIDING_IDS), seeds)
def test_targets_do_not_show_to_a_defender_that_never_monitors(task, seed):
    games, rng = [PlatoonGame(*task) for _ in range(2)], np.random.default_rng(seed)
    for game in games:
        game.reset(seed)
    for time in range(20):
        action = 0 if time % 2 else rng.integers(task[1]["num_vehicles"] + 1)
        steps = [game.step(random_actions(game, rng) | {"defender": action}) for game in games]
        np.testing.assert_equal(*((step[0]["defender"], step[4]["defender"]) for step in steps))


@given(configs("PlatoonDefense-v0"), seeds)
def test_monitoring_does_not_show_to_the_attacker(config, seed):
    idle, watchful = (PlatoonGame("PlatoonDefense-v0", config) for _ in range(2))
    idle.reset(seed), watchful.reset(seed)
    count = config["num_vehicles"]
    for action in np.random.default_rng(seed).integers(count + 1, 2 * count + 1, size=20):
        steps = idle.step({"defender": 0}), watchful.step({"defender": action})
        np.testing.assert_equal(*((step[0]["attacker"], step[4]["attacker"]) for step in steps))


def test_the_state_holds_what_the_defender_has_seen():
    idle, watchful = games = [PlatoonGame("Platoon-v5", cycle_num=0) for _ in range(2)]
    for game, action in zip(games, (0, 1), strict=True):
        game.reset(0)
        game.step({"defender": 0, "attacker": 0})
        game.step({"defender": action})
    np.testing.assert_array_equal(idle.observe("attacker"), watchful.observe("attacker"))
    assert not np.array_equal(idle.state(), watchful.state())


def test_a_set_state_shows_to_both():
    game = PlatoonGame("Platoon-v3", num_vehicles=2, steps_before_truncation=3)
    game.reset(0)
    game.set_state([1, 0], [-4, -2], [1, 0.5], steps_done=3)
    assert game.observe("defender").tolist() == [1, 0, -4, -2, 1, 0.5]
    assert game.observe("attacker").tolist() == [1, 0, -4, -2, 1, 0.5, 1, 0.75]
    _, rewards, _, truncated, _ = game.step({"defender": 0, "attacker": 0})
    assert (rewards["defender"], truncated) == (-5 / 200, True)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))])
def test_a_copy_goes_on_alike(clone):
    game, rng = PlatoonGame("PlatoonDefense-v0"), np.random.default_rng(0)
    game.reset(0)
    game.step(random_actions(game, rng))
    twin = clone(game)
    for _ in range(12):
        actions = random_actions(game, rng)
        np.testing.assert_equal(game.step(actions), twin.step(actions))


def test_bad_calls_are_named_and_change_nothing():
    with pytest.raises(UsageError, match="Platoon-v2 has no attacker"):
        PlatoonGame("Platoon-v2")
    game = PlatoonGame()
    with pytest.raises(ResetNeeded):
        game.step({"defender": 0})
    game.reset(0)
    before = game.state()
    for actions, message in [
        ({"defender": 1, "attacker": -1}, "outside Discrete"),
        ({"defender": 11, "attacker": 0}, "outside Discrete"),
        ({"defender": 1, "atacker": 0}, "Did you mean 'attacker'"),
        (1, "as a dict"),
    ]:
        with pytest.raises(UsageError, match=message):
            game.step(actions)
    np.testing.assert_array_equal(game.state(), before)
