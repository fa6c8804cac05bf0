"""The chances of a wrong verdict that docs/compare.md gives, on simulated learning curves."""

import collections
import itertools

import numpy as np
import pytest
from scipy.stats import binomtest

from gymport.adapters.comparison.comparison import MARGIN, TOLERANCE
from gymport.adapters.comparison.groups import Group
from gymport.adapters.comparison.runs import Run
from gymport.adapters.comparison.seeds import compare_seeds, usual_range

TRIALS = 300
STEPS = np.arange(30.0)
NAMES = {"return": "Return", "loss": "Loss"}
NUMBERS = itertools.count()


def group(rng, seeds, shift=0.0):
    """Each seed learns at its own speed to its own level, and its rows are noisy."""
    runs = []
    for number in itertools.islice(NUMBERS, seeds):
        learnt = 1 - np.exp(-STEPS / rng.normal(10, 1))
        values = {
            "return": rng.normal(100, 5) * learnt + rng.normal(0, 3, len(STEPS)) + shift,
            "loss": 1 - learnt + rng.normal(0, 0.05, len(STEPS)),
        }
        blanks = dict.fromkeys(NAMES, np.zeros(len(STEPS), bool))
        name = str(number)
        runs.append(Run(name, NAMES, values, "row", STEPS, {}, blanks, (0, number), name, ()))
    return Group("group", runs)


def outcomes(seeds, margins_apart):
    rng = np.random.default_rng(0)
    shift = margins_apart * MARGIN * usual_range(group(rng, 2000), "return")
    pairs = ((group(rng, seeds), group(rng, seeds, shift)) for _ in range(TRIALS))
    verdicts = (compare_seeds(*pair, list(NAMES), "return", TOLERANCE, MARGIN) for pair in pairs)
    return collections.Counter(verdict.outcome for verdict in verdicts)


def is_within(count, chance):
    return binomtest(count, TRIALS, chance, alternative="greater").pvalue > 0.05


@pytest.mark.parametrize("seeds", [3, 5])
def test_equal_groups_are_seldom_called_different(seeds):
    found = outcomes(seeds, 0)
    assert is_within(found["differ"], 0.02)
    assert found["agree"] > 0.9 * TRIALS


@pytest.mark.parametrize("seeds", [3, 5])
def test_groups_a_margin_apart_are_seldom_called_equal(seeds):
    assert is_within(outcomes(seeds, 1)["agree"], 0.05)
