import csv

import pytest

from compat_tests.support import framework

TINY = {
    "num_trajectories": 4,
    "num_steps_trajectory": 16,
    "num_epochs": 1,
    "num_minibatches": 2,
    "num_episodes_validate": 2,
    "validate_every": 128,
    "steps": 256,
}


@pytest.fixture
def train_tiny(tmp_path, monkeypatch):
    """Train for four updates, in a temporary working folder."""
    framework("torch")
    from gymport.agents.training import train

    monkeypatch.chdir(tmp_path)

    def train_tiny(target="CartPole-v1", out="run", config=None, **options):
        return train(target, out, config=TINY | (config or {}), **options)

    return train_tiny


def progress_of(folder):
    with open(folder / "progress.csv", newline="") as file:
        return list(csv.DictReader(file))
