import numpy as np
import pytest
from gymnasium.error import ResetNeeded

from compat_tests.envs.grid.support import TRACE_EPISODES, TRACES, collect, write_data
from gymport.adapters.grid import Environment


@pytest.mark.parametrize("variant", range(3))
def test_the_originals_trace_replays(variant):
    with np.load(TRACES / f"grid-variant{variant}.npz") as file:
        trace = dict(file)
    env = Environment(variant, str(TRACE_EPISODES))
    assert env.get_state_size() == 159
    assert np.allclose(env.reset("validation"), trace["observation"][0])
    for row in range(1, 201):
        reward, observation, done = env.step(trace["action"][row])
        assert (reward, done) == (trace["reward"][row], int(row == 200))
        assert observation.dtype == np.float64
        assert np.array_equal(observation.astype(np.float32), trace["observation"][row])


def test_each_mode_keeps_its_place_and_the_state_has_its_old_names(tmp_path):
    write_data(tmp_path, 0, {0: [(1, 0, 0)], 1: [(1, 4, 4), (2, 0, 3)]})
    env = Environment(0, tmp_path)
    found = []
    for mode in "testing", "validation", "testing", "testing", "validation":
        env.reset(mode)
        env.step(1)
        found += env.item_locs
    assert found == [(0, 0), (0, 0), (4, 4), (0, 0), (4, 4)]
    env.step(2)
    assert (env.item_locs, env.item_times) == ([(4, 4), (0, 3)], [1, 0])
    assert (env.agent_loc, env.agent_load, env.step_count) == ((1, 1), 0, 2)


def test_a_seed_gives_the_gymnasium_envs_training_episodes_and_others_for_validation():
    def episode(mode):
        env = Environment(1, seed=3)
        env.reset(mode)
        return np.float32([env.step(0)[1] for _ in range(40)])

    env = collect(variant=1)
    env.reset(seed=3)
    assert np.array_equal(episode("training"), [env.step(0)[0] for _ in range(40)])
    assert np.array_equal(episode("validation"), episode("validation"))
    assert not np.array_equal(episode("validation"), episode("training"))


def test_misuse_is_named():
    env = Environment(0, TRACE_EPISODES)
    with pytest.raises(ResetNeeded):
        env.step(0)
    with pytest.raises(ValueError, match="'testing', not 'test'"):
        env.reset("test")
    env.reset("training")
    with pytest.raises(ValueError, match="Action 5"):
        env.step(5)
