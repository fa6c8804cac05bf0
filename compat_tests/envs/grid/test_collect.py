import json
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gymport.common.errors import UsageError
from gymport.envs.grid import observations as seen
from gymport.envs.grid.rules import NEVER, draw_arrival

from .support import DOWN, LEFT, RIGHT, STAY, TRACE_EPISODES, TRACES, UP, collect, rewards, staged


@pytest.mark.parametrize("variant", range(3))
def test_the_originals_trace_replays(variant):
    with np.load(TRACES / f"grid-variant{variant}.npz") as file:
        trace = dict(file)
    meta = json.loads(str(trace["meta"]))
    env = collect(data_dir=TRACE_EPISODES, **meta["kwargs"])
    for row, action in enumerate(trace["action"]):
        if action == -1:
            result = env.reset(seed=None if row else meta["seed"])[0], 0.0, False, False
        else:
            result = env.step(action)[:4]
        assert result[0].dtype == np.float32
        for key, value in zip(
            ("observation", "reward", "terminated", "truncated"), result, strict=True
        ):
            assert np.array_equal(value, trace[key][row]), (row, key)


def test_walls_and_edges_are_free_to_bump_into(tmp_path):
    assert rewards(staged(tmp_path, [], 2), RIGHT, LEFT, DOWN, RIGHT, UP) == [0, 0, -1, -1, 0]


def test_an_item_that_appears_underfoot_is_collected_a_step_later(tmp_path):
    env = staged(tmp_path, [(1, 2, 1)])
    assert rewards(env, RIGHT, STAY) == [-1, 7.5]
    assert env.step(LEFT)[1:] == (6.5, False, False, {"delivered": 1, "episode_number": 0})


@pytest.mark.parametrize(
    ("variant", "wait", "reward"), [(0, 10, 6.5), (0, 11, -1), (2, 15, 11.5), (2, 16, -1)]
)
def test_an_item_expires_and_a_second_in_its_cell_does_not_renew_it(
    tmp_path, variant, wait, reward
):
    env = staged(tmp_path, [(1, 1, 0), (5, 1, 0)], variant)
    assert rewards(env, *[STAY] * wait, UP)[-1] == reward


@pytest.mark.parametrize(("variant", "total"), [(0, 15 - 8), (1, 45 - 8)])
def test_the_agent_carries_no_more_than_its_capacity(tmp_path, variant, total):
    env = staged(tmp_path, [(1, 2, column) for column in range(1, 5)], variant)
    assert sum(rewards(env, STAY, *[RIGHT] * 4, *[LEFT] * 4)) == total


def test_of_equally_near_items_the_first_in_the_file_is_the_nearest(tmp_path):
    env = staged(tmp_path, [(1, 3, 1), (1, 2, 0)])
    assert env.step(RIGHT)[0][seen.NEAREST : seen.EDGES].tolist() == [1, 1, 2]


def test_scaled_features_go_around_walls(tmp_path):
    env = staged(tmp_path, [(1, 2, 2), (1, 4, 4)], 2, observation="scaled")
    features = env.step(STAY)[0]
    assert features[seen.ITEM_PATH + 12] == pytest.approx(4 / 14)
    assert features[seen.ITEM_PROFIT + 12] == pytest.approx((25 - 8) / 25)
    assert features[seen.ITEM_PROFIT + 24] == pytest.approx((25 - 24) / 25)
    assert features[seen.TIME_LEFT] == pytest.approx(199 / 200)
    outlook = features[seen.OUTLOOK :].reshape(5, -1)
    assert outlook[:, seen.MOVES].tolist() == [0, 1, 0, 1, 0]
    assert outlook[:, seen.NEARNESS].argmax() == DOWN
    rewards(env, STAY, STAY)
    assert env.observe()[seen.ITEM_PROFIT + 24] > 0
    assert rewards(env, STAY, STAY) == [0, 0]
    assert env.observe()[seen.ITEM_PROFIT + 24] == 0  # 12 moves away, with 11 steps left.


@pytest.mark.parametrize("variant", range(3))
def test_the_outlook_foretells_each_move_and_pick_up(tmp_path, variant):
    items = [(step, row, 0) for step in range(1, 200, 7) for row in range(5)]
    env = staged(tmp_path, items, variant, observation="scaled")
    features = env.observe()
    pick_ups = 0
    for action in np.random.default_rng(0).integers(5, size=200):
        outlook, before = features[seen.OUTLOOK :].reshape(5, -1)[action], env.state
        features, after = env.step(action)[0], env.state
        gained = after["load"] + after["delivered"] - before["load"] - before["delivered"]
        assert outlook[seen.MOVES] == (after["agent"] != before["agent"])
        assert outlook[seen.PICKS_UP] == gained
        pick_ups += gained
    assert pick_ups > 2


def test_planes_show_the_board(tmp_path):
    env = staged(tmp_path, [(1, 3, 0), (1, 0, 4)], 2, observation="planes")
    rewards(env, STAY, DOWN)
    agent, walls, items, depot, load, time_left = env.observe()
    assert [np.argwhere(plane).tolist() for plane in (agent, items, depot)] == [
        [[3, 0]],
        [[0, 4]],
        [[2, 0]],
    ]
    assert items[0, 4] == pytest.approx(14 / 15)
    assert walls.sum(axis=0).tolist() == [0, 3, 0, 4, 0]
    assert (load == 1).all() and np.allclose(time_left, 198 / 200)


@given(st.integers(0, 2), st.sampled_from(seen.OBSERVATIONS), st.integers(0, 2**32), st.booleans())
def test_observations_stay_in_their_space(variant, observation, seed, crowded):
    env = collect(
        variant=variant, observation=observation, data_dir=TRACE_EPISODES if crowded else None
    )
    assert env.reset(seed=seed)[0] in env.observation_space
    for action in np.random.default_rng(seed).integers(5, size=203):
        assert env.step(action)[0] in env.observation_space


@pytest.mark.parametrize("variant", [0, 2])
def test_generated_items_appear_at_the_real_rates(variant):
    rng, episodes = np.random.default_rng(0), 600
    counts = np.zeros((201, 5, 5))
    for _ in range(episodes):
        arrival = 24
        while (arrival := draw_arrival(variant, arrival, rng)) != NEVER:
            counts.flat[arrival] += 1
    expected = np.tile(np.arange(1, 6) / 300 * 200 * episodes, (5, 1))
    expected[2, 0] = 0
    if variant == 2:
        expected[:3, 1] = expected[1:, 3] = 0
    assert (abs(counts.sum(axis=0) - expected) <= 4 * np.sqrt(expected)).all()
    assert counts.any(axis=(1, 2)).tolist() == [False] + [True] * 200


def test_global_random_state_is_left_alone():
    before = random.getstate(), np.random.get_state()[1].tolist()
    for env in collect(), collect(data_dir=TRACE_EPISODES):
        env.reset()
        rewards(env, *[STAY] * 20)
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"variant": 3}, "variant must be"),
        ({"varient": 1}, "Did you mean 'variant'"),
        ({"observation": "image"}, "observation must be"),
        ({"split": "testing", "data_dir": TRACE_EPISODES}, "split must be"),
        ({"split": "test"}, "needs data_dir"),
        ({"data_dir": TRACE_EPISODES / "variant_0"}, "the folder that holds variant_0"),
        ({"data_dir": 7}, "must be a path"),
    ],
)
def test_a_bad_setting_is_named(settings, message):
    with pytest.raises(UsageError, match=message):
        collect(**settings)
