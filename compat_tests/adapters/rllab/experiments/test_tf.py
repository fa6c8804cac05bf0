import pickle

import numpy as np
import pytest

from gymport.adapters.rllab.api import seeding
from gymport.adapters.rllab.api.base import Step
from gymport.adapters.rllab.experiments.tf import sessions, training
from gymport.adapters.rllab.experiments.tf.envs import TfEnv
from gymport.adapters.rllab.experiments.tf.models import CategoricalMLPPolicy, GaussianMLPPolicy
from gymport.adapters.rllab.experiments.training.updates import GradientDescent
from gymport.common.errors import MissingDependency

from .parts import Doors, Drift, small, trained

TIMES = ["PolicyExecTime", "EnvExecTime", "ProcessExecTime", "Time", "ItrTime"]


def small_tf(algo=training.TRPO, env=None, **settings):
    env = TfEnv(env or Drift())
    return small(algo, GaussianMLPPolicy("policy", env.spec, (4,)), env, **settings)


def test_the_time_columns_surround_the_usual_ones():
    columns, usual = list(trained(small_tf())), list(trained(small()))
    assert columns == TIMES[:3] + usual + TIMES[3:]


def test_with_the_batch_sampler_the_curve_is_that_of_the_theano_spelling():
    twin = trained(small_tf(force_batch_sampler=True))
    seeding.set_seed(0)
    for column, expected in trained(small()).items():
        np.testing.assert_array_equal(twin[column], expected)


def test_copies_step_together_and_unfinished_paths_are_dropped():
    class Counting(Drift):
        made = 0

        def reset(self):
            Counting.made += 1
            self.left, self.info = Counting.made + 1, {}
            return np.zeros(3)

        def step(self, action):
            self.left -= 1
            self.info["left"] = self.left
            return Step(np.zeros(3), 1.0, self.left == 0)._replace(info=self.info)

    algo = small_tf(env=Counting(), batch_size=5, max_path_length=4, sampler_args={"n_envs": 3})
    algo.start_worker()
    paths = algo.obtain_samples(0)
    assert [list(path["env_infos"]["left"]) for path in paths] == [[1, 0], [2, 1, 0]]
    noise = np.random.RandomState(0).normal(size=(3, 3, 2))
    np.testing.assert_allclose(paths[1]["actions"], noise[:, 1])


@pytest.mark.parametrize(("batch_size", "copies"), [(5, 1), (65, 6), (5000, 100)])
def test_the_default_number_of_copies(batch_size, copies):
    algo = small_tf(batch_size=batch_size)
    algo.start_worker()
    assert algo.sampler.vec_env.num_envs == copies


def test_softplus_stores_another_parameter_for_the_same_std():
    policy = GaussianMLPPolicy("p", Drift().spec, init_std=2, std_parametrization="softplus")
    np.testing.assert_allclose(policy.get_param_values()[-2:], np.log(np.exp(2) - 1))
    assert trained(small(training.TRPO, policy))["AveragePolicyStd"][0] == pytest.approx(2)


def test_vpg_takes_its_rule_and_rate_from_the_tf_arguments():
    env = TfEnv(Doors())
    policy = CategoricalMLPPolicy("policy", env.spec, (4,))
    rule = {"tf_optimizer_cls": GradientDescent, "tf_optimizer_args": {"learning_rate": 2}}
    returns = trained(small(training.VPG, policy, env, n_itr=12, optimizer_args=rule))
    assert returns["AverageReturn"][-1] > 9


@pytest.mark.parametrize("algo", [training.TRPO, training.VPG])
def test_a_pickled_algorithm_goes_on_where_it_was(algo):
    first = small_tf(algo)
    first.train()
    second = pickle.loads(pickle.dumps(first))
    second.n_itr = 3
    columns = trained(second)
    assert columns["Iteration"] == [2] and columns["LossAfter"] < columns["LossBefore"]


def test_each_call_of_train_runs_all_iterations():
    algo = small_tf(start_itr=1, n_itr=3)
    assert [list(trained(algo)["Iteration"]) for _ in range(2)] == [[1, 2], [1, 2]]


def test_the_calls_that_set_up_tensorflow():
    def weights():
        seeding.seed_weights(3)
        return GaussianMLPPolicy("policy", Drift().spec).get_param_values()

    config = sessions.ConfigProto(allow_soft_placement=True)
    config.gpu_options.allow_growth = True
    with sessions.Session(config=config) as session, sessions.variable_scope("scope"):
        session.run(sessions.global_variables_initializer())
        np.testing.assert_array_equal(weights(), weights())
        with pytest.raises(MissingDependency, match="graph"):
            session.run("loss")
    assert np.random.rand() == np.random.RandomState(0).rand()
