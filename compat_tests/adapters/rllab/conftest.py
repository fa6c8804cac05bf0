import numpy as np
import pytest

from gymport.adapters.rllab.api import logger, seeding


@pytest.fixture(autouse=True)
def no_earlier_experiment(monkeypatch):
    monkeypatch.setattr(seeding, "_current", None)
    monkeypatch.setattr(seeding, "_weights", np.random)
    with logger.session():
        yield
