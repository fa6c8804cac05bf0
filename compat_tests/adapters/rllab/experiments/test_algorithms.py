import pickle

import gymnasium
import numpy as np
import pytest

from gymport.adapters.rllab.api import seeding
from gymport.adapters.rllab.api.base import Step
from gymport.adapters.rllab.experiments.models.baselines import ZeroBaseline
from gymport.adapters.rllab.experiments.models.policies import CategoricalMLPPolicy
from gymport.adapters.rllab.experiments.sampling.samplers import BatchSampler
from gymport.adapters.rllab.experiments.training.algorithms import NPO, TRPO, VPG
from gymport.adapters.rllab.experiments.training.base import BatchPolopt
from gymport.common.errors import UsageError

from .parts import Doors, Drift, small, trained


class Recorder(BatchPolopt):
    """A user's own algorithm."""

    def init_opt(self):
        self.batches = []

    def optimize_policy(self, itr, samples_data):
        self.batches.append(samples_data)


def batches(**settings):
    algo = small(Recorder, **settings)
    algo.train()
    return algo.batches


@pytest.mark.parametrize(("algo", "settings"), [(TRPO, {"step_size": 0.1}), (VPG, {})])
def test_a_categorical_policy_learns(algo, settings):
    policy = CategoricalMLPPolicy(Doors().spec, (4,))
    settings = settings or {"optimizer_args": {"learning_rate": 0.1}}
    # A smaller batch lets TRPO's last step fall back by chance, depending on the CPU's rounding.
    columns = trained(small(algo, policy, Doors(), n_itr=12, batch_size=1500, **settings))
    returns = columns["AverageReturn"]
    assert returns[0] < 6 and returns[-1] > 9


def test_advantages_are_gae_with_a_value_of_zero_after_the_last_step():
    class Constant(ZeroBaseline):
        def predict(self, path):
            return np.full(len(path["rewards"]), 3.0)

    batch = batches(baseline=Constant(), discount=0.9, gae_lambda=0.5, center_adv=False)[0]
    for path in batch["paths"]:
        surprises = path["rewards"] + 0.9 * 3 - 3
        surprises[-1] -= 0.9 * 3
        assert path["advantages"][0] == pytest.approx(surprises @ 0.45 ** np.arange(len(surprises)))
    assert batch["advantages"][0] == batch["paths"][0]["advantages"][0]


def test_positive_advantages_are_shifted_after_centring():
    advantages = batches(positive_adv=True)[0]["advantages"]
    assert (advantages.min(), advantages.std()) == pytest.approx((1e-8, 1))


def test_whole_paths_or_an_exact_batch():
    whole = batches(batch_size=55)[0]
    seeding.set_seed(0)
    cut = batches(batch_size=55, whole_paths=False)[0]
    assert len(whole["rewards"]) > 55 == len(cut["agent_infos"]["mean"])
    np.testing.assert_array_equal(cut["observations"], whole["observations"][:55])


def test_a_sampler_of_the_users_own_gets_its_arguments():
    class Repeating(BatchSampler):
        def __init__(self, algo, times):
            super().__init__(algo)
            self.times = times

        def obtain_samples(self, itr):
            return super().obtain_samples(itr)[:1] * self.times

    columns = trained(small(sampler_cls=Repeating, sampler_args={"times": 3}, start_itr=1))
    assert (columns["Iteration"], columns["NumTrajs"]) == ([1], [3])


def test_truncated_ratios_cap_the_loss():
    columns = trained(small(truncate_local_is_ratio=0.5, positive_adv=True, n_itr=1))
    seeding.set_seed(0)
    assert columns["LossBefore"] == pytest.approx(
        trained(small(positive_adv=True, n_itr=1))["LossBefore"] / 2
    )


def test_a_reward_that_never_varies_leaves_the_policy_as_it_is():
    class Flat(Drift):
        def step(self, action):
            return Step(self.point, 0.0, True)

    algo = small(env=Flat())
    before = algo.policy.get_param_values()
    algo.train()
    np.testing.assert_array_equal(algo.policy.get_param_values(), before)


@pytest.mark.parametrize("algo", [TRPO, VPG])
def test_a_pickled_algorithm_goes_on_where_it_was(algo):
    first = small(algo)
    first.train()
    second = pickle.loads(pickle.dumps(first))
    second.n_itr, second.batch_size = 3, 1
    columns = trained(second)
    assert (columns["Iteration"], columns["NumTrajs"]) == ([2], [1])


def test_an_argument_that_rllab_never_used_is_pointed_out(capsys):
    small(VPG, step_size=0.1)
    assert "step_size has no effect on VPG" in capsys.readouterr().err


@pytest.mark.parametrize(("reward", "message"), [(np.nan, "NaN"), (np.zeros(1), "one number")])
def test_a_bad_reward_is_named(reward, message):
    class Broken(Drift):
        def step(self, action):
            return Step(self.point, reward, False)

    with pytest.raises(UsageError, match=message):
        small(env=Broken()).train()


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: small(NPO), "ConjugateGradientOptimizer"),
        (lambda: small(batch_size=0), "batch_size"),
        (lambda: small(max_path_length=None), "max_path_length"),
        (lambda: TRPO(env=gymnasium.make("CartPole-v1"), policy=None, baseline=None), "GymEnv"),
    ],
)
def test_bad_arguments_are_refused(build, message):
    with pytest.raises(UsageError, match=message):
        build()


def test_rewards_that_mix_numbers_and_arrays_of_one_number():
    class Mixed(Drift):
        def step(self, action):
            observation, reward, done, info = super().step(action)
            return observation, np.array([reward]) if done else reward, done, info

    mixed = trained(small(env=Mixed(), batch_size=15))
    seeding.set_seed(0)
    np.testing.assert_equal(mixed, trained(small(batch_size=15)))


def test_an_observation_that_does_not_fit_the_space_is_named():
    class Forgetful(Drift):
        def reset(self):
            super().reset()

    with pytest.raises(UsageError, match="observations of 3 numbers, and got 1"):
        small(env=Forgetful()).train()


def test_a_finished_algorithm_says_that_nothing_is_left(capsys):
    small(start_itr=2, n_itr=2).train()
    assert "Nothing is left to train" in capsys.readouterr().err


def test_a_subclass_of_vpg_may_pass_rllabs_three_inputs():
    class Own(VPG):
        def optimize_policy(self, itr, samples_data):
            keys = "observations", "actions", "advantages"
            self.optimizer.optimize([samples_data[key] for key in keys])

    own = trained(small(Own))["AverageReturn"]
    seeding.set_seed(0)
    np.testing.assert_array_equal(own, trained(small(VPG))["AverageReturn"])
