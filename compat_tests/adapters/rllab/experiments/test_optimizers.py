from functools import partial

import autograd.numpy as anp
import numpy as np
import pytest

from compat_tests.support import framework
from gymport.adapters.rllab.api import seeding
from gymport.adapters.rllab.experiments.models.parameters import Parameter, Parameterized
from gymport.adapters.rllab.experiments.models.policies import GaussianMLPPolicy
from gymport.adapters.rllab.experiments.training import updates
from gymport.adapters.rllab.experiments.training.conjugate_gradient import (
    ConjugateGradientOptimizer,
    FiniteDifferenceHvp,
)
from gymport.adapters.rllab.experiments.training.first_order import FirstOrderOptimizer
from gymport.adapters.rllab.experiments.training.objective import Objective
from gymport.common.errors import UsageError

from .parts import Drift, small, trained

ROWS = np.random.RandomState(0).normal(size=(10, 2))


class Point(Parameterized):
    def __init__(self):
        self.place = Parameter("place", [0, 0], trainable=True)

    def get_params_internal(self, **tags):
        return [self.place]

    def slope(self, rows):
        return anp.mean(anp.dot(rows, self.place.value))

    def bowl(self, rows):
        return 0.5 * anp.mean(anp.dot(rows, self.place.value) ** 2)


def constrained_step(bound=0.01, constraint=None, **settings):
    point, optimizer = Point(), ConjugateGradientOptimizer(**settings)
    optimizer.update_opt(point.slope, point, (partial(constraint or Point.bowl, point), bound))
    optimizer.optimize([ROWS])
    return point.get_param_values()


def natural_step(rows, reg_coeff):
    curvature = rows.T @ rows / len(rows) + reg_coeff * np.eye(2)
    direction = np.linalg.solve(curvature, ROWS.mean(axis=0))
    return -direction * np.sqrt(0.02 / (direction @ curvature @ direction + 1e-8))


def test_the_step_is_the_natural_gradient_scaled_to_the_bound():
    np.testing.assert_allclose(constrained_step(reg_coeff=0.1), natural_step(ROWS, 0.1))


def test_subsampling_makes_one_draw_and_affects_only_the_curvature():
    generator = np.random.RandomState(0)
    chosen = generator.choice(10, 7, replace=False)
    step = constrained_step(subsample_factor=0.75, reg_coeff=1)
    np.testing.assert_allclose(step, natural_step(ROWS[chosen], 1))
    assert np.random.rand() == generator.rand()


def test_backtracking_and_rejection():
    def steep(point, rows):
        return point.bowl(rows) + 200 * point.bowl(rows) ** 2

    full = natural_step(ROWS, 1e-5)
    np.testing.assert_allclose(constrained_step(constraint=steep, backtrack_ratio=0.5), full / 2)
    assert not constrained_step(constraint=steep, max_backtracks=1).any()
    accepted = constrained_step(constraint=steep, max_backtracks=1, accept_violation=True)
    np.testing.assert_allclose(accepted, full)


@pytest.mark.parametrize(
    "settings",
    [
        {"num_slices": 7},
        {"hvp_approach": FiniteDifferenceHvp(base_eps=1e-5)},
        {"hvp_approach": FiniteDifferenceHvp(symmetric=False, num_slices=2)},
    ],
)
def test_other_ways_to_the_curvature_give_the_same_update(settings):
    results = []
    for arguments in {}, settings:
        seeding.set_seed(0)
        algo = small(n_itr=1, optimizer_args={"cg_iters": 4, **arguments})
        assert trained(algo)["dLoss"] > 0
        results.append(algo.policy.get_param_values())
    np.testing.assert_allclose(*results, atol=1e-5)


def test_minibatches_are_shuffled_before_the_first_epoch_and_after_each():
    point, seen, reports = Point(), [], []

    def loss(numbers):
        seen.append(list(numbers))
        return anp.sum(point.place.value)

    optimizer = FirstOrderOptimizer(max_epochs=2, batch_size=4, callback=reports.append)
    optimizer.update_opt(loss, point)
    optimizer.optimize([np.arange(6)])
    generator, order, expected = np.random.RandomState(0), np.arange(6), []
    for _ in range(3):
        generator.shuffle(order)
        expected += [list(order[:4]), list(order[4:])]
    assert [batch for batch in seen if len(batch) < 6] == expected[:4]
    assert np.random.rand() == generator.rand()
    assert [report["itr"] for report in reports] == [0, 1]


def test_epochs_stop_at_the_tolerance():
    point = Point()
    optimizer = FirstOrderOptimizer(updates.GradientDescent, 0.25, tolerance=0.1, batch_size=None)
    optimizer.update_opt(lambda rows: anp.sum((point.place.value - 1) ** 2), point)
    optimizer.optimize([ROWS])
    # The loss falls 2, 1/2, 1/8, 1/32, and that last change is the first below 0.1.
    np.testing.assert_allclose(point.get_param_values(), 7 / 8)


@pytest.mark.parametrize(
    ("rule", "name", "settings"),
    [
        (updates.Adam, "Adam", {}),
        (updates.Adagrad, "Adagrad", {}),
        (updates.RMSProp, "RMSprop", {"alpha": 0.9}),
        (updates.Momentum, "SGD", {"momentum": 0.9}),
        (updates.NesterovMomentum, "SGD", {"momentum": 0.9, "nesterov": True}),
    ],
)
def test_update_rules_agree_with_pytorch(rule, name, settings):
    torch = framework("torch")
    theirs = torch.zeros(2, dtype=torch.float64)
    optimizer, ours = getattr(torch.optim, name)([theirs], lr=0.1, **settings), rule(0.1)
    for gradient in ROWS:
        theirs.grad = torch.tensor(gradient)
        optimizer.step()
    np.testing.assert_allclose(sum(map(ours, ROWS)), theirs.numpy(), rtol=1e-4)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: FirstOrderOptimizer(update_method=dict), "lasagne.updates"),
        (lambda: FirstOrderOptimizer(partial(updates.Adam, decay=1)), "decay"),
        (lambda: ConjugateGradientOptimizer(cg_iters=0), "cg_iters"),
        (lambda: ConjugateGradientOptimizer(hvp_approach=FiniteDifferenceHvp), "hvp_approach"),
        (lambda: constrained_step(subsample_factor=0.01), "none of 10"),
    ],
)
def test_bad_settings_are_refused(build, message):
    with pytest.raises(UsageError, match=message):
        build()


def test_exact_hessian_products_hold_away_from_the_sampling_policy():
    spec = Drift().spec
    old, policy = (GaussianMLPPolicy(spec, adaptive_std=True) for _ in range(2))
    # NumPy reuses the memory of temporaries from this size on, which must not spoil the trace.
    observations = np.random.normal(size=(1100, 3))

    def divergence(seen):
        return anp.mean(policy.distribution.kl_sym(old.dist_info(seen), policy.dist_info(seen)))

    objective = Objective(divergence, policy)
    exact = objective.hessian_product([observations])
    estimate = FiniteDifferenceHvp(base_eps=1e-5).product(objective, [observations], ())
    for vector in np.random.normal(size=(3, len(objective.parameters()))):
        np.testing.assert_allclose(exact(vector), estimate(vector), rtol=1e-5, atol=1e-6)
