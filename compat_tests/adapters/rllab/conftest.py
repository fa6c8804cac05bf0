import pytest

from gymport.adapters.rllab import logger, seeding


@pytest.fixture(autouse=True)
def no_earlier_experiment(monkeypatch):
    monkeypatch.setattr(seeding, "_current", None)
    with logger.session():
        yield
