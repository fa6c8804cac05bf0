import pickle

import numpy as np
import pytest

from compat_tests.support import DATA, framework

framework("torch")


def test_a_policy_that_version_0_1_pickled_plays_as_it_did():
    """It has neither a memory nor parts within its slots. The figures are that release's."""
    if int(np.__version__.partition(".")[0]) < 2:
        pytest.skip("NumPy 2 wrote this pickle.")
    policy = pickle.loads((DATA / "training" / "policy-0.1.pkl").read_bytes())
    observation = np.linspace(-1, 1, 10, dtype=np.float32)
    chances = [0.24531, 0.220378, 0.261851, 0.27246]
    assert policy.probabilities(observation) == pytest.approx(chances, abs=1e-5)
    policy.reset(3)
    assert [policy(observation) for _ in range(8)] == [0, 3, 1, 2, 0, 2, 3, 2]
