import pytest

from gymport.adapters.rllab.api import seeding
from gymport.adapters.rllab.experiments import notices
from gymport.adapters.rllab.experiments.sampling.pool import singleton_pool


@pytest.fixture(autouse=True)
def fresh_experiment_state(no_earlier_experiment):
    seeding.set_seed(0)
    notices.notice.cache_clear()
    yield
    singleton_pool.terminate()
