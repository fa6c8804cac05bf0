import os

import numpy as np
import pytest

from gymport.adapters.rllab.api import seeding
from gymport.adapters.rllab.api.paths import rollout
from gymport.adapters.rllab.experiments.models.policies import GaussianMLPPolicy
from gymport.adapters.rllab.experiments.sampling import parallel_sampler
from gymport.adapters.rllab.experiments.sampling.pool import singleton_pool
from gymport.common.channel import WorkerError

from .parts import Drift, small, trained


def test_worker_i_is_a_process_that_samples_its_share_with_seed_plus_i():
    env, policy = Drift(), GaussianMLPPolicy(Drift().spec)
    parallel_sampler.initialize(2)
    parallel_sampler.set_seed(10)
    assert len({os.getpid(), *singleton_pool.run_each(lambda G: os.getpid())}) == 3
    parallel_sampler.populate_task(env, policy, scope="ours")
    policy.set_param_values(policy.get_param_values() / 2)
    paths = parallel_sampler.sample_paths(policy.get_param_values(), 41, 10, scope="ours")

    expected = []
    for seed, share in (10, 21), (11, 20):
        np.random.seed(seed)
        while share > 0:
            expected.append(rollout(env, policy, 10)["rewards"])
            share -= len(expected[-1])
    assert [list(path["rewards"]) for path in paths] == [list(rewards) for rewards in expected]


def test_training_with_workers_repeats():
    def run():
        seeding.set_seed(3)
        parallel_sampler.initialize(3)
        return trained(small())["AverageReturn"]

    np.testing.assert_array_equal(run(), run())


def test_unseeded_workers_draw_differently(monkeypatch):
    monkeypatch.setattr(seeding, "_current", None)
    parallel_sampler.initialize(2)
    assert len(set(singleton_pool.run_each(lambda G: np.random.rand()))) == 2


def test_map_keeps_the_order_also_after_a_worker_raised():
    parallel_sampler.initialize(2)
    with pytest.raises(WorkerError, match=r"(?s)Worker 0 raised ZeroDivisionError.*Traceback"):
        singleton_pool.run_each(lambda G: 1 / G.worker_id)
    calls = [(number,) for number in range(5)]
    assert singleton_pool.run_map(lambda G, number: -number, calls) == [0, -1, -2, -3, -4]


def test_a_worker_that_dies_is_reported():
    parallel_sampler.initialize(2)
    with pytest.raises(WorkerError, match="Worker 1 stopped with exit status 7"):
        singleton_pool.run_each(lambda G: G.worker_id and os._exit(7))
