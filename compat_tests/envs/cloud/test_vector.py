import gymnasium
import numpy as np
import pytest

from gymport.envs.cloud.state import STATUS_FIELDS
from gymport.envs.registry import HAS_NATIVE_VECTORS

from .playing import CASES, mostly_allowed

native = pytest.mark.skipif(not HAS_NATIVE_VECTORS, reason="needs Gymnasium 1.0")


def make_pair(count=2, **settings):
    return [
        gymnasium.make_vec("CloudArena-v1", count, vectorization_mode=mode, **settings)
        for mode in ("vector_entry_point", "sync")
    ]


def assert_same(got, expected):
    for ours, theirs in zip(got[:-1], expected[:-1], strict=True):
        assert np.array_equal(ours, theirs)
    for key in STATUS_FIELDS:
        assert np.array_equal(got[-1][key], expected[-1][key]), key


def play_both(batch, singles, steps):
    rng = np.random.default_rng(0)
    for _ in range(steps):
        masks = batch.action_masks()
        assert np.array_equal(masks, singles.call("action_masks"))
        actions = mostly_allowed(rng, masks)
        outcome = batch.step(actions)
        assert_same(outcome, singles.step(actions))
    return outcome[-1]


@native
@pytest.mark.parametrize(("phase", "scenario"), CASES)
def test_the_batch_equals_single_envs(phase, scenario):
    batch, singles = make_pair(phase=phase, scenario=scenario)
    assert_same(batch.reset(seed=phase), singles.reset(seed=phase))
    assert (play_both(batch, singles, 160)["scenario"] == scenario).all()


@native
def test_a_curriculum_moves_the_batch_as_it_moves_single_envs():
    batch, singles = make_pair()
    options = {"scenario": 4}
    assert_same(batch.reset(seed=0, options=options), singles.reset(seed=0, options=options))
    for name, value in ("phase", 5), ("boss_probability", 0.7):
        setattr(batch, name, value)
        singles.set_attr(name, value)
    assert (play_both(batch, singles, 1)["phase"] == 3).all()
    assert (play_both(batch, singles, 310)["phase"] == 5).all()


@native
def test_final_info_tells_the_win_under_same_step_autoreset():
    envs = gymnasium.make_vec("CloudArena-v1", 2, autoreset_mode="SameStep")
    envs.reset(seed=0)
    envs.phase = 2
    for stop_or_resize in 52, 53, 30:
        _, _, won, _, info = envs.step(np.array([stop_or_resize, 0]))
        if won.any():
            break
    assert won.tolist() == info["final_info"]["is_success"].tolist() == [True, False]
    assert (info["final_info"]["phase"][0], info["phase"].tolist()) == (0, [2, 0])


@native
@pytest.mark.parametrize("mode", ["ansi", "rgb_array"])
def test_the_batch_draws_what_single_envs_draw(mode):
    batch, singles = make_pair(phase=5, scenario=5, render_mode=mode)
    assert_same(batch.reset(seed=0), singles.reset(seed=0))
    play_both(batch, singles, 30)
    assert np.array_equal(batch.render(), singles.render())


@pytest.mark.parametrize("kind", ["SyncVectorEnv", "AsyncVectorEnv"])
def test_the_phase_reaches_gymnasiums_workers(kind):
    def make():
        return gymnasium.make("gymport.envs:CloudArena-v1")

    def make_wrapped():
        return gymnasium.Wrapper(make())

    envs = getattr(gymnasium.vector, kind)([make, make_wrapped])
    try:
        envs.call("set_phase", 4)
        assert envs.reset(seed=0)[1]["phase"].tolist() == [4, 4]
        envs.set_attr("phase", [1, 4])
        assert envs.reset()[1]["phase"].tolist() == [1, 4]
    finally:
        envs.close()
