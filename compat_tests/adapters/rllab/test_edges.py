"""Defaults and boundaries that have to be rllab's, and what a run leaves on disk."""

import json
import time
from types import SimpleNamespace

import numpy as np
import pytest

from gymport.adapters.rllab import normalize
from gymport.adapters.rllab.api import progress_file, special
from gymport.adapters.rllab.envs import monitor
from gymport.adapters.rllab.envs.gym_env import GymEnv
from gymport.common.errors import UsageError

from .samples import Drifter, Walk


def test_normalize_moves_its_statistics_by_a_thousandth_by_default():
    def variance_after(sample):
        return 0.999 + 0.001 * (0.999 * sample) ** 2

    env = normalize(Drifter(), normalize_obs=True, normalize_reward=True)
    assert env.reset(start=[4, 0]) == pytest.approx([0.999 * 4 / variance_after(4) ** 0.5, 0])
    reward = env.step(np.zeros(2)).reward
    raw = -abs(env.wrapped_env.position).sum()
    assert reward == pytest.approx(raw / variance_after(raw) ** 0.5)


def test_a_draw_on_the_border_between_two_weights_takes_the_first():
    draw = np.random.RandomState(0).rand()
    np.random.seed(0)
    assert special.weighted_sample([draw, 1 - draw], [10, 20]) == 10
    np.random.seed(0)
    assert special.weighted_sample_n([[draw, 1 - draw]], [10, 20]).tolist() == [10]


def test_rk4_is_exact_for_a_slope_that_is_cubic_in_time():
    times = np.array([1.0, 2.0, 4.0])
    assert special.rk4(lambda y, t: 4 * t**3, 1.0, times) == pytest.approx(times**4)


def test_only_a_first_column_without_a_name_is_the_index_of_pandas(tmp_path):
    path = tmp_path / "progress.csv"
    path.write_text(",Iteration,Loss\n0,5,0.5\n")
    columns, rows = progress_file.read_table(path)
    assert (columns, rows) == (["Iteration", "Loss"], [{"Iteration": "5", "Loss": "0.5"}])
    path.write_text("Iteration,,Loss\n5,7,0.5\n")
    with pytest.raises(UsageError, match="column 2 needs a name"):
        progress_file.read_table(path)


def test_statistics_are_kept_up_to_date_before_the_env_is_closed(tmp_path, monkeypatch):
    # On a clock that stands still a write takes no time, so no pause has to follow it.
    monkeypatch.setattr(monitor, "time", SimpleNamespace(time=time.time, monotonic=lambda: 100.0))
    env = GymEnv(Walk(end=2), log_dir=tmp_path, record_log=True)
    for _ in range(3):
        env.reset()
        env.step(env.action_space.sample())
    env.reset()
    (file,) = tmp_path.glob("*.stats.json")
    assert json.loads(file.read_text())["episode_lengths"] == [1, 1, 1]
    env.terminate()
