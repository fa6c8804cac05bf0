import pickle

import autograd
import autograd.numpy as anp
import numpy as np
import pytest
from scipy import special, stats

from gymport.adapters.rllab.api import seeding
from gymport.adapters.rllab.experiments.models import nonlinearities
from gymport.adapters.rllab.experiments.models.baselines import LinearFeatureBaseline
from gymport.adapters.rllab.experiments.models.distributions import Categorical, DiagonalGaussian
from gymport.adapters.rllab.experiments.models.network import MLP
from gymport.adapters.rllab.experiments.models.policies import (
    CategoricalMLPPolicy,
    GaussianMLPPolicy,
)
from gymport.common.errors import UsageError

from .parts import Doors, Drift, small, trained

SPEC = Drift().spec


def glorot_layers(generator, *shapes):
    values = []
    for inputs, outputs in shapes:
        bound = np.sqrt(6 / (inputs + outputs))
        values += [generator.uniform(-bound, bound, inputs * outputs), np.zeros(outputs)]
    return np.concatenate(values)


def test_the_std_network_draws_its_weights_after_the_mean_network():
    seeding.set_seed(7)
    policy = GaussianMLPPolicy(SPEC, (5,), adaptive_std=True, std_hidden_sizes=(4,))
    expected = glorot_layers(np.random.RandomState(7), (3, 5), (5, 2), (3, 4), (4, 2))
    np.testing.assert_allclose(policy.get_param_values(), expected, atol=1e-15)
    assert np.random.rand() == np.random.RandomState(7).rand()
    log_stds = policy.get_actions(np.eye(3))[1]["log_std"]
    assert len(np.unique(log_stds)) == 6


def test_a_batch_of_actions_equals_single_actions():
    for policy in GaussianMLPPolicy(SPEC, init_std=0.3), CategoricalMLPPolicy(Doors().spec):
        observations = np.random.uniform(-3, 3, (20, 3))
        np.random.seed(1)
        singles = [policy.get_action(observation)[0] for observation in observations]
        np.random.seed(1)
        np.testing.assert_allclose(policy.get_actions(observations)[0], singles)


def test_a_fixed_std_is_stored_but_not_trained():
    policy = GaussianMLPPolicy(SPEC, (4,), learn_std=False, init_std=0.5)
    before = policy.get_param_values()
    assert len(before) == len(policy.get_param_values(trainable=True)) + 2
    np.testing.assert_allclose(trained(small(policy=policy))["AveragePolicyStd"], 0.5)
    assert not np.allclose(policy.get_param_values(), before)


def test_min_std_is_a_floor():
    policy = GaussianMLPPolicy(SPEC, init_std=np.array([0.01, 3]), min_std=0.2)
    np.testing.assert_allclose(np.exp(policy.get_action(np.zeros(3))[1]["log_std"]), [0.2, 3])
    policy.min_std = None
    np.testing.assert_allclose(np.exp(policy.get_action(np.zeros(3))[1]["log_std"]), [0.01, 3])


def test_a_network_of_the_launchers_own_is_used_and_pickled():
    network = MLP(2, (), None, np.tanh, output_W_init=np.ones, input_shape=(3,))
    policy = pickle.loads(pickle.dumps(GaussianMLPPolicy(SPEC, mean_network=network)))
    np.testing.assert_allclose(policy.get_action([0.1, 0.2, 0.3])[1]["mean"], np.tanh(0.6))


def test_a_distribution_class_of_the_launchers_own_sets_the_constraint():
    class Doubled(DiagonalGaussian):
        def kl_sym(self, old, new):
            return 2 * super().kl_sym(old, new)

    doubled = trained(small(policy=GaussianMLPPolicy(SPEC, (4,), dist_cls=Doubled), n_itr=1))
    seeding.set_seed(0)
    halved = trained(small(step_size=0.005, n_itr=1))
    assert doubled["MeanKL"] == pytest.approx(2 * halved["MeanKL"], rel=0.05)


@pytest.mark.parametrize(
    ("function", "formula"),
    [
        (nonlinearities.tanh, np.tanh),
        (nonlinearities.sigmoid, special.expit),
        (nonlinearities.softplus, lambda x: np.log1p(np.exp(x))),
        (nonlinearities.softmax, lambda x: special.softmax(x, axis=-1)),
        (nonlinearities.rectify, lambda x: np.maximum(x, 0)),
        (nonlinearities.relu, lambda x: np.maximum(x, 0)),
        (nonlinearities.leaky_rectify, lambda x: np.maximum(x, 0.01 * x)),
        (nonlinearities.leaky_relu, lambda x: np.maximum(x, 0.2 * x)),
        (nonlinearities.elu, lambda x: np.where(x > 0, x, np.expm1(x))),
    ],
)
def test_a_nonlinearity_has_its_formula_and_slope_and_trains(function, formula):
    x, direction, weights = np.random.normal(size=(3, 2, 4))
    np.testing.assert_allclose(function(x), formula(x), atol=1e-14)
    gradient = autograd.grad(lambda x: anp.sum(weights * function(x)))(x)
    change = formula(x + 1e-6 * direction) - formula(x - 1e-6 * direction)
    assert np.sum(gradient * direction) == pytest.approx(np.sum(weights * change) / 2e-6, rel=1e-6)
    policy = GaussianMLPPolicy(SPEC, (4,), hidden_nonlinearity=function)
    assert trained(small(policy=policy, n_itr=1))["dLoss"] > 0


def test_distributions_agree_with_scipy():
    mean, log_std, x = np.random.normal(size=(3, 5, 2))
    info, normal = {"mean": mean, "log_std": log_std}, stats.norm(mean, np.exp(log_std))
    np.testing.assert_allclose(DiagonalGaussian().log_likelihood(x, info), normal.logpdf(x).sum(1))
    np.testing.assert_allclose(DiagonalGaussian().entropy(info), normal.entropy().sum(1))
    old, new = np.random.dirichlet([5, 5, 5], (2, 4))
    divergence = Categorical().kl({"prob": old}, {"prob": new})
    np.testing.assert_allclose(divergence, stats.entropy(old, new, axis=1), atol=1e-7)


def test_the_linear_baseline_recovers_its_coefficients_in_rllabs_order():
    seen, time = np.random.uniform(-20, 20, (300, 1)), np.arange(300) / 100
    clipped = seen[:, 0].clip(-10, 10)
    returns = clipped + 2 * clipped**2 + 3 * time + 4 * time**2 + 5 * time**3 + 6
    baseline = LinearFeatureBaseline(SPEC)
    baseline.fit([{"observations": seen, "rewards": time, "returns": returns}])
    np.testing.assert_allclose(baseline.get_param_values(), [1, 2, 3, 4, 5, 6], atol=1e-3)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: GaussianMLPPolicy(Doors().spec), "CategoricalMLPPolicy"),
        (lambda: CategoricalMLPPolicy(SPEC), "GaussianMLPPolicy"),
        (lambda: GaussianMLPPolicy("CartPole-v1"), r"GymEnv\(env\).spec"),
        (lambda: GaussianMLPPolicy(SPEC, hidden_sizes=32), r"\(32,\)"),
        (lambda: GaussianMLPPolicy(SPEC, hidden_sizes=(10**5, 10**5)), "limit"),
        (lambda: GaussianMLPPolicy(SPEC, init_std=0), "init_std"),
        (lambda: GaussianMLPPolicy(SPEC, hidden_nonlinearity="relu"), "differentiated"),
        (lambda: GaussianMLPPolicy(SPEC, mean_network=object()), "must be an MLP"),
        (lambda: CategoricalMLPPolicy(Doors().spec, num_seq_inputs=2), "num_seq_inputs"),
        (lambda: MLP(2, (), None, None, input_shape=(3,), batch_norm=True), "normalization"),
        (lambda: GaussianMLPPolicy(SPEC).set_param_values(np.zeros(5)), "1,252 parameters"),
    ],
)
def test_what_cannot_be_honoured_is_refused(build, message):
    with pytest.raises(UsageError, match=message):
        build()
