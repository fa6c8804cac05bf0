import pytest

from gymport.adapters.rllab import logger, seeding
from gymport.adapters.rllab.experiments import notices
from gymport.adapters.rllab.experiments.sampling.pool import singleton_pool


@pytest.fixture(autouse=True)
def fresh_experiment_state(monkeypatch):
    monkeypatch.setattr(seeding, "_current", None)
    seeding.set_seed(0)
    notices.notice.cache_clear()
    with logger.session():
        yield
    singleton_pool.terminate()
